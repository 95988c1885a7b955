package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"voxa/core/phrase"
)

// upstream is where a branch is set to go.
type upstream struct {
	remote, address string
	// ref is the branch's full name on the remote, and tracking that of its local copy.
	ref, tracking string
}

// PlanPush plans to send the current branch's new commits to its upstream, and nothing else.
func (r *Repo) PlanPush(ctx context.Context) (Proposal, error) {
	s, err := r.Status(ctx)
	if err != nil {
		return Proposal{}, err
	}
	to, err := r.pushable(ctx, s)
	if err != nil {
		return Proposal{}, err
	}
	outgoing := to.tracking + ".." + s.Commit
	log, err := r.output(ctx, "rev-list", "--oneline", "--no-color", fmt.Sprint("--max-count=", maxListed), outgoing, "--")
	if err != nil {
		return Proposal{}, err
	}
	commits := strings.Split(log, "\n")
	for i, line := range commits {
		commits[i] = visible(clip(line, maxLineBytes))
	}

	// Each commit is inspected, because a secret that a later one removes is published all the same.
	var found suspects
	pr := &patchReader{each: found.inspect}
	args := slices.Concat([]string{"log", "--format=", "--root", "--no-show-signature", "--no-notes"}, plainPatch, []string{outgoing, "--"})
	if err := r.stream(ctx, args, pr.parse); err != nil {
		return Proposal{}, err
	}
	found.unread = found.unread || pr.stopped
	dangers := found.dangers()
	if to.ref != "refs/heads/"+s.Branch {
		dangers = append(dangers, fmt.Sprintf("sends %s to a branch of another name, %s", s.Branch, s.Upstream))
	}

	command := r.pushCommand(ctx, s.Commit, to)
	return Proposal{
		Action: actionPush, Root: r.Root, Command: command, Fingerprint: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, s.Branch, s.Ahead, to))),
		Card: newCard(fmt.Sprintf("Push %s from %s in %s to %s?", phrase.Count(s.Ahead, "commit"), s.Branch, s.Project, s.Upstream), "Push", dangers,
			"To: "+visible(to.address), listSome("Commits:", commits, s.Ahead), "Runs: "+command),
		outcome: func(ctx context.Context, output string) (string, error) { return r.pushed(ctx, s, to, output) },
	}, nil
}

func (r *Repo) pushable(ctx context.Context, s Status) (to upstream, err error) {
	if err := s.writable(); err != nil {
		return to, err
	}
	const byHand = "publish it once by hand, with git push --set-upstream"
	branch := fmt.Sprintf("%s in %s", s.Branch, s.Project)
	switch {
	case s.Commit == "":
		return to, fmt.Errorf("%s has no commits yet; commit first", branch)
	case s.Upstream == "":
		return to, fmt.Errorf("%s has no upstream, and Voxa never creates one; %s", branch, byHand)
	case s.UpstreamGone:
		return to, fmt.Errorf("the upstream of %s, %s, does not exist, and Voxa never creates one; %s", branch, s.Upstream, byHand)
	case s.Ahead == 0:
		return to, fmt.Errorf("there is nothing to push: %s has every commit of %s; commit first", s.Upstream, branch)
	case s.Behind > 0:
		return to, fmt.Errorf("%s lacks %s of %s, and Voxa never forces a push; ask Claude to pull first", branch, phrase.Count(s.Behind, "commit"), s.Upstream)
	}
	names, err := r.output(ctx, "for-each-ref", "--format=%(upstream) %(upstream:remoteref) %(upstream:remotename)", "refs/heads/"+s.Branch)
	if err != nil {
		return to, err
	}
	to.tracking, names, _ = strings.Cut(names, " ")
	if to.ref, to.remote, _ = strings.Cut(names, " "); to.remote == "." || !strings.HasPrefix(to.ref, "refs/heads/") {
		return to, fmt.Errorf("the upstream of %s, %s, is not a branch of a remote; %s", branch, s.Upstream, byHand)
	}
	if to.address, err = r.output(ctx, "remote", "get-url", "--push", "--all", "--", to.remote); strings.Contains(to.address, "\n") {
		return to, fmt.Errorf("the remote %s has several push addresses, and Voxa pushes to one only; push by hand", to.remote)
	}
	if address, err := url.Parse(to.address); err == nil && address.User != nil {
		address.User = nil
		to.address = address.String()
	}
	return to, err
}

// pushCommand names the remote, the commit and the branch, which leaves git's settings nothing to choose or force.
func (r *Repo) pushCommand(ctx context.Context, commit string, to upstream) string {
	setting := func(args ...string) string {
		value, _ := r.output(ctx, append([]string{"config"}, args...)...)
		return value
	}
	var args []string
	if mirror := "remote." + to.remote + ".mirror"; setting("--bool", mirror) == "true" {
		args = []string{"-c", mirror + "=false"}
	}
	submodules := "no"
	if value := setting("push.recurseSubmodules"); value != "" && value != "no" && value != "false" || setting("--bool", "submodule.recurse") == "true" {
		submodules = "check" // keeps the person's safeguard, but pushes no other repository
	}
	args = append(args, "push", "--no-force", "--no-follow-tags", "--recurse-submodules="+submodules, "--", to.remote, commit+":"+to.ref)
	// A push would quietly bring back a branch that was deleted since the last fetch.
	return r.gitCommand("ls-remote", "--exit-code", "--", to.remote, to.ref) + " && " + r.gitCommand(args...)
}

func (r *Repo) pushed(ctx context.Context, before Status, to upstream, output string) (string, error) {
	if _, err := r.output(ctx, "merge-base", "--is-ancestor", before.Commit, to.tracking); err == nil {
		return fmt.Sprintf("Pushed %s from %s in %s to %s.", phrase.Count(before.Ahead, "commit"), before.Branch, before.Project, before.Upstream), nil
	}
	// The command's first half prints the branch's name if the remote has it.
	var said strings.Builder
	listed := false
	for line := range strings.Lines(output) {
		if words := strings.Fields(line); len(words) == 2 && len(words[0]) == len(before.Commit) && words[1] == to.ref {
			listed = true
		} else {
			said.WriteString(line)
		}
	}
	if !listed {
		return "", fmt.Errorf("nothing was pushed from %s: %s cannot be reached, or no longer has %s. Git said: %s",
			before.Project, to.remote, strings.TrimPrefix(to.ref, "refs/heads/"), lastWords(output))
	}
	return "", fmt.Errorf("nothing was pushed from %s to %s. Git or a hook said: %s", before.Project, before.Upstream, lastWords(said.String()))
}
