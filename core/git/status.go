package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"voxa/core/phrase"
)

// maxListed bounds the files or commits in a result or on a card.
const maxListed = 100

// Change is what happened to a file since the last commit.
type Change string

// The changes.
const (
	Conflicted Change = "conflicted"
	Modified   Change = "modified"
	Added      Change = "added"
	Renamed    Change = "renamed"
	Deleted    Change = "deleted"
	Untracked  Change = "untracked"
)

// File is one that differs from the last commit. Its path is from the repository's root.
type File struct {
	Path   string `json:"path"`
	Change Change `json:"change"`
	// From is a renamed file's old path.
	From   string `json:"from,omitempty"`
	Staged bool   `json:"staged,omitempty"`
}

// Status is where a repository stands.
type Status struct {
	Project string `json:"project"`
	// Branch is empty when HEAD is detached, and Commit before the first one.
	Branch   string `json:"branch"`
	Commit   string `json:"commit"`
	Upstream string `json:"upstream"`
	// UpstreamGone means that the upstream branch has been deleted.
	UpstreamGone bool `json:"upstream_gone,omitempty"`
	// Ahead and Behind count commits, as of the last fetch.
	Ahead  int `json:"ahead"`
	Behind int `json:"behind"`
	// Operation is the merge, rebase, cherry-pick or revert in progress.
	Operation string `json:"operation,omitempty"`
	// Changed counts all the changed files, and Counts does by kind. Files lists the first of them.
	Changed int            `json:"changed"`
	Counts  map[Change]int `json:"counts"`
	Files   []File         `json:"files"`
	all     []File
	// unindexed holds the committed blob of each file that was taken out of the index but is still there.
	unindexed map[string]string
}

// Status reads the branch and the changed files, untracked ones included.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	// A submodule's own files are not this repository's to commit, and its settings could name programs.
	text, err := r.output(ctx, "status", "--porcelain=v2", "-z", "--branch", "--ahead-behind", "--untracked-files=all", "--find-renames", "--ignore-submodules=dirty")
	if err != nil {
		return Status{}, err
	}
	s := parseStatus(text)
	// Staging everything puts such a file back, so unless it was edited it is no change.
	s.all = slices.DeleteFunc(s.all, func(f File) bool { return s.unindexed[f.Path] != "" && r.holds(f.Path, s.unindexed[f.Path]) })
	for _, file := range s.all {
		s.Counts[file.Change]++
	}
	s.Changed, s.Files = len(s.all), s.all[:min(len(s.all), maxListed)]
	s.Project, s.Operation = r.Name(), r.operation()
	return s, nil
}

func (r *Repo) holds(path, blob string) bool {
	data, _ := r.content(path)
	sum := sha1.New()
	if len(blob) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00%s", len(data), data)
	return hex.EncodeToString(sum.Sum(nil)) == blob
}

func parseStatus(text string) Status {
	s := Status{Counts: map[Change]int{}, all: []File{}, unindexed: map[string]string{}}
	type deletion struct {
		index int
		blob  string
	}
	deletions := map[string]deletion{}
	for text != "" {
		var record string
		record, text, _ = strings.Cut(text, "\x00")
		kind, rest, _ := strings.Cut(record, " ")
		switch kind {
		case "#":
			s.readHeader(rest)
		case "?":
			if d, listed := deletions[rest]; listed {
				s.all[d.index], s.unindexed[rest] = File{Path: rest, Change: Modified}, d.blob
			} else {
				s.all = append(s.all, File{Path: rest, Change: Untracked})
			}
		case "u":
			s.all = append(s.all, File{Path: afterFields(rest, 9), Change: Conflicted})
		case "2":
			file := File{Path: afterFields(rest, 8), Change: Renamed, Staged: !strings.HasPrefix(rest, ".")}
			if file.From, text, _ = strings.Cut(text, "\x00"); strings.HasPrefix(rest, "RD") {
				file = File{Path: file.From, Change: Deleted}
			}
			s.all = append(s.all, file)
		case "1":
			file := File{Path: afterFields(rest, 7), Change: Modified, Staged: !strings.HasPrefix(rest, ".")}
			switch states, _, _ := strings.Cut(rest, " "); {
			case states == "AD": // added, then deleted again
				continue
			case strings.Contains(states, "D"):
				blob, _, _ := strings.Cut(afterFields(rest, 5), " ")
				file.Change, deletions[file.Path] = Deleted, deletion{len(s.all), blob}
			case strings.Contains(states, "A"):
				file.Change = Added
			}
			s.all = append(s.all, file)
		}
	}
	return s
}

func afterFields(record string, n int) string {
	for range n {
		_, record, _ = strings.Cut(record, " ")
	}
	return record
}

func (s *Status) readHeader(header string) {
	switch name, value, _ := strings.Cut(header, " "); {
	case name == "branch.oid" && value != "(initial)":
		s.Commit = value
	case name == "branch.head" && value != "(detached)":
		s.Branch = value
	case name == "branch.upstream":
		s.Upstream, s.UpstreamGone = value, true
	case name == "branch.ab": // follows the upstream if that exists
		_, _ = fmt.Sscanf(value, "+%d -%d", &s.Ahead, &s.Behind)
		s.UpstreamGone = false
	}
}

func (r *Repo) operation() string {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Lstat(filepath.Join(r.gitDir, sign[0])); err == nil {
			return sign[1]
		}
	}
	return ""
}

// Summary says the status in a few sentences.
func (s Status) Summary() string {
	text := fmt.Sprintf("%s is on %s%s.", s.Project, s.Branch, s.standing())
	if s.Branch == "" {
		text = fmt.Sprintf("%s is on no branch, at commit %s.", s.Project, short(s.Commit))
	}
	if s.Operation != "" {
		text += fmt.Sprintf(" A %s is in progress.", s.Operation)
	}
	if s.Changed == 0 {
		return text + " There is nothing to commit."
	}
	return fmt.Sprintf("%s %s changed (%s): %s.", text, phrase.Count(s.Changed, "file"), s.kinds(), nameSome(pathsOf(s.Files), s.Changed))
}

func (s Status) standing() string {
	switch {
	case s.Commit == "":
		return ", with no commits yet"
	case s.Upstream == "":
		return ", which has no upstream"
	case s.UpstreamGone:
		return fmt.Sprintf(", whose upstream %s is gone", s.Upstream)
	case s.Ahead > 0 && s.Behind > 0:
		return fmt.Sprintf(", %s ahead of %s and %d behind", phrase.Count(s.Ahead, "commit"), s.Upstream, s.Behind)
	case s.Ahead > 0:
		return fmt.Sprintf(", %s ahead of %s", phrase.Count(s.Ahead, "commit"), s.Upstream)
	case s.Behind > 0:
		return fmt.Sprintf(", %s behind %s", phrase.Count(s.Behind, "commit"), s.Upstream)
	}
	return ", level with " + s.Upstream
}

func (s Status) kinds() string {
	var parts []string
	for _, change := range []Change{Conflicted, Modified, Added, Renamed, Deleted, Untracked} {
		if n := s.Counts[change]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", change))
		}
	}
	return strings.Join(parts, ", ")
}

// writable explains why Voxa should neither commit nor push now.
func (s Status) writable() error {
	switch {
	case s.Operation != "":
		return fmt.Errorf("a %s is in progress in %s; ask Claude to finish or abort it first", s.Operation, s.Project)
	case s.Counts[Conflicted] > 0:
		conflicts := slices.DeleteFunc(slices.Clone(s.all), func(f File) bool { return f.Change != Conflicted })
		return fmt.Errorf("%s has conflicts in %s; ask Claude to resolve them first", s.Project, nameSome(pathsOf(conflicts), len(conflicts)))
	case s.Branch == "":
		return fmt.Errorf("%s is on no branch (a detached HEAD); ask Claude to switch to a branch first", s.Project)
	}
	return nil
}

func pathsOf(files []File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func short(commit string) string { return commit[:min(len(commit), 7)] }
