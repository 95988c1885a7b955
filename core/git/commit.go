package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"voxa/core/phrase"
)

const maxMessageBytes = 10_000

// PlanCommit plans to stage everything that is not ignored, and commit it.
func (r *Repo) PlanCommit(ctx context.Context, message string) (Proposal, error) {
	switch message = strings.TrimSpace(message); {
	case message == "":
		return Proposal{}, errors.New("a commit needs a message; say what changed")
	case len(message) > maxMessageBytes:
		return Proposal{}, fmt.Errorf("the commit message is over %d bytes; give a shorter one", maxMessageBytes)
	case strings.ContainsRune(message, 0):
		return Proposal{}, errors.New("git cannot store a NUL character in a commit message; leave it out")
	}
	s, err := r.Status(ctx)
	if err == nil {
		err = s.writable()
	}
	if err != nil {
		return Proposal{}, err
	}
	// Taken before the files are inspected, so that an edit in between voids the card.
	fingerprint := r.fingerprint(ctx, s)
	found, patches := suspects{}, 0
	complete, err := r.readChanges(ctx, s, func(p *patch) {
		found.inspect(p)
		patches++
	})
	if err != nil {
		return Proposal{}, err
	}
	if patches == 0 { // also when an edit was staged and then undone
		return Proposal{}, fmt.Errorf("there is nothing to commit in %s on %s; change something first", s.Project, s.Branch)
	}
	found.unread = found.unread || !complete
	for _, file := range s.all {
		if file.Change != Deleted && secretName(file.Path) {
			found.flag(file.Path)
		}
	}

	command := r.gitCommand("add", "-A") + " && " + r.gitCommand("commit", "--cleanup=verbatim", "-m", message)
	return Proposal{
		Action: actionCommit, Root: r.Root, Message: message, Command: command, Fingerprint: fingerprint,
		Card: newCard(fmt.Sprintf("Commit %s to %s in %s?", phrase.Count(s.Changed, "file"), s.Branch, s.Project), "Commit", found.dangers(),
			"Message: "+strings.ReplaceAll(message, "\n", "\n  "), listSome("Files:", fileLines(s.all, found), s.Changed), "Runs: "+command),
		outcome: func(ctx context.Context, output string) (string, error) { return r.committed(ctx, s, output) },
	}, nil
}

// fileLines puts the suspects first, so that a long list cannot hide them.
func fileLines(files []File, found suspects) []string {
	var flagged, others []string
	for _, file := range files {
		if !found.paths[file.Path] && len(others) >= maxListed {
			continue
		}
		line := fmt.Sprint(file.Change, " ", visible(file.Path))
		switch file.Change {
		case Renamed:
			line = fmt.Sprintf("renamed %s to %s", visible(file.From), visible(file.Path))
		case Untracked:
			line = "added " + visible(file.Path)
		}
		if found.paths[file.Path] {
			flagged = append(flagged, line+" (looks like a secret)")
		} else {
			others = append(others, line)
		}
	}
	lines := slices.Concat(flagged, others)
	return lines[:min(len(lines), maxListed)]
}

// fingerprint covers what a commit would hold, whether or not it is staged yet. Files count by
// their content, so that saving one again changes nothing, and past the budget by their size and time.
func (r *Repo) fingerprint(ctx context.Context, s Status) string {
	var paths []string
	deleted := map[string]bool{}
	for _, file := range s.all {
		if paths, deleted[file.Path] = append(paths, file.Path), file.Change == Deleted; file.From != "" {
			paths, deleted[file.From] = append(paths, file.From), true
		}
	}
	slices.Sort(paths)
	sum, read := sha256.New(), 0
	fmt.Fprintf(sum, "%q %q", s.Branch, s.Commit)
	for i, path := range paths {
		fmt.Fprintf(sum, "\n%q %v ", path, deleted[path])
		info, err := os.Lstat(filepath.Join(r.Root, path))
		switch {
		case err != nil:
		case info.IsDir() && !deleted[path]: // a submodule
			head, _ := r.output(ctx, "-C", path, "rev-parse", "HEAD")
			fmt.Fprint(sum, head)
		case info.Size() < maxFileBytes && i < maxPatchFiles && read < maxPatchBytes:
			data, _ := r.content(path)
			read += len(data)
			fmt.Fprint(sum, info.Mode(), sha256.Sum256(data))
		default:
			fmt.Fprint(sum, info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func (r *Repo) committed(ctx context.Context, before Status, output string) (string, error) {
	line, _ := r.output(ctx, "rev-list", "--parents", "-1", "refs/heads/"+before.Branch, "--")
	commit, parents, _ := strings.Cut(line, " ")
	switch {
	case commit == before.Commit:
		return "", fmt.Errorf("nothing was committed in %s, and the changes are still there. Git or a hook said: %s", before.Project, lastWords(output))
	case parents != before.Commit:
		return "", fmt.Errorf("%s in %s moved by something other than this one commit; check its log. Git said: %s", before.Branch, before.Project, lastWords(output))
	}
	message := fmt.Sprintf("Committed %s to %s in %s", short(commit), before.Branch, before.Project)
	names, err := r.output(ctx, "diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", "-M", commit)
	if err != nil {
		return message + ".", nil
	}
	message += fmt.Sprintf(", with %s.", phrase.Count(strings.Count(names, "\x00"), "file"))
	approved := map[string]bool{"": true}
	for _, file := range before.all {
		approved[strings.TrimSuffix(file.Path, "/")], approved[file.From] = true, true
	}
	if extra := slices.DeleteFunc(strings.Split(names, "\x00"), func(name string) bool { return approved[name] }); len(extra) > 0 {
		message += fmt.Sprintf(" It also holds %s, which the card did not list.", nameSome(extra, len(extra)))
	}
	return message, nil
}
