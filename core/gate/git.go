package gate

import (
	"path"
	"slices"
	"strings"
)

const (
	forcePushes     = "force-pushes, which can overwrite commits on the remote"
	deletesOnRemote = "deletes a branch or tag on the remote"
	discardsWork    = "throws away uncommitted changes"
	rewritesHistory = "rewrites the repository's whole history"
	dropsLostWork   = "removes Git's means of recovering lost commits"
)

// gitOptions are git's own options that take a value.
const gitOptions = "-C -c --git-dir --work-tree --namespace"

// gitDiscards lose what is only in this repository, so they pass in a temporary clone.
var gitDiscards = []tool{
	{"git", []rule{
		{"reset --hard|--har", discardsWork},
		{"checkout -f|--force", discardsWork},
		{"switch -f|--force|--discard-changes", discardsWork},
		{"checkout-index -f|--force -a|--all", discardsWork},
		{"read-tree --reset -u", discardsWork},
		{"submodule deinit -f|--force", discardsWork},
		{"stash drop|clear", "throws away stashed changes"},
		{"branch -D", "deletes a branch even if it was never merged"},
		{"branch -d|--delete -f|--force", "deletes a branch even if it was never merged"},
		{"update-ref -d", "deletes a branch even if it was never merged"},
		{"filter-branch|filter-repo !--analyze", rewritesHistory},
		{"lfs migrate import|export", rewritesHistory},
		{"reflog expire|delete !-n", dropsLostWork},
		{"gc +--prune=now|--prune=all", dropsLostWork},
		{"prune !-n", dropsLostWork},
	}},
}

var gitTools = []tool{
	{"git", []rule{
		{"push !-n -f|--force|--force-with-lease|--mirror", forcePushes},
		{"push !-n ++*", forcePushes},
		{"push !-n -d|--delete|--prune", deletesOnRemote},
		{"push !-n +:*", deletesOnRemote},
		{"push heroku|dokku|production|prod|live !-n", deploysToProduction},
		{"credential reject", deletesCredentials},
	}},
	{"git-filter-repo bfg", []rule{{"!--analyze !--version", rewritesHistory}}},
	{"hg", []rule{{"revert -a|--all", discardsWork}, {"update|up -C|--clean", discardsWork}, {"purge|strip !-p|--print", discardsWork}}},
	{"svn", []rule{{"revert -R|--recursive", discardsWork}, {"delete|rm +*://*", deletesOnRemote}}},
	{"gh glab tea", []rule{
		{"repo|project delete|archive", "deletes or archives a repository"},
		{"repo edit --visibility", "changes who can see a repository"},
		{"repo sync --force", forcePushes},
		{"release delete|delete-asset", "deletes a published release"},
		{"release create !--draft|-d", "publishes a release"},
		{"issue|gist|codespace delete", "deletes something on the code host"},
		{"secret|variable|ssh-key|gpg-key delete|remove", deletesCredentials},
		{"repo deploy-key delete", deletesCredentials},
		{"auth logout", deletesCredentials},
		{"api +DELETE|delete|-XDELETE|--method=DELETE", "deletes something on the code host"},
		{"workflow run +*deploy*|*release* @production", deploysToProduction},
	}},
}

// git judges what depends on paths, and returns the call without git's own options, for the tables.
func (j *judge) git(c call) call {
	command := c.args.afterOptions(gitOptions)
	options := c.args[:len(c.args)-len(command)]
	c.args = command
	j.subshell(func() {
		neighbour := j.isNeighbour(options.value("-C"))
		for _, dir := range options.values("-C") {
			j.dir = j.resolve(dir)
		}
		if !j.isTemporary(j.dir) || neighbour || options.has("--git-dir --work-tree") {
			j.apply(gitDiscards, ordinary, c)
		}
		for _, setting := range options.values("-c") {
			if alias, found := strings.CutPrefix(setting, "alias."+command.at(0)+"="); found {
				j.script(strings.TrimPrefix("git "+alias, "git !"), "")
			}
		}
		j.unsettled = j.unsettled || options.has("--git-dir --work-tree")
		j.gitOnPaths(command.at(0), command.from(1), c.stdin)
	})
	j.unsettled = j.unsettled || !listed(command.at(0), "status diff log show grep clone init checkout")
	return c
}

func (j *judge) gitOnPaths(subcommand string, args arguments, stdin string) {
	switch subcommand {
	case "apply":
		if !args.has("--check --stat --numstat --cached") {
			j.patch(args, stdin)
		}
	case "checkout":
		j.checkout(args)
	case "restore":
		if (!args.has("-S --staged") || args.has("-W --worktree")) && !args.has("-p --patch --ours --theirs") {
			j.discard(args.operands("-s --source"), !args.has("-s --source -S --staged"))
		}
	case "clean":
		if !args.has("-n -i --interactive") {
			j.clean(args.operands("-e --exclude"))
		}
	case "rm":
		if args.has("-f --force") && !args.has("--cached -n") {
			j.removeAll(args.operands(""), args.has("-r"))
		}
	case "mv":
		j.copy(call{name: "mv", args: args})
	case "worktree":
		if args.at(0) == "remove" && args.has("-f --force") && !j.disposable(args.operands("").last()) {
			j.hold("deletes a worktree with its uncommitted changes")
		}
	case "submodule":
		if rest, found := args.after("foreach"); found {
			j.script(rest.afterOptions("").joined(), "")
		}
	case "rebase":
		j.script(args.value("-x --exec"), "")
	case "clone":
		if operands := args.operands("-b --branch --depth -o -c"); len(operands) == 2 {
			j.noteMade(operands[1], false)
		}
	}
}

// checkout tells restoring files from switching branches.
func (j *judge) checkout(args arguments) {
	if args.has("-b -B --orphan -t --track -p --patch") || args.has("--ours --theirs") && !args.include(". :/") {
		return
	}
	for i, arg := range args {
		if arg == "--" {
			j.discard(args[i+1:], len(args[:i].operands("")) == 0)
			return
		}
	}
	operands := args.operands("")
	for i, name := range operands {
		if i > 0 && !listed(path.Ext(operands[0]), fileExtensions) || j.isPathspec(name) {
			j.discard([]string{name}, j.isPathspec(operands[0]))
		}
	}
}

// isPathspec reports whether a name that could be a branch stands for files. Like Git, it asks the disk.
func (j *judge) isPathspec(name string) bool {
	file := j.resolve(name)
	if hasGlob(name) || matches(name, ". .. ./* ../* */ :/") || listed(name, "src lib") || j.exists(file) {
		return true
	}
	return !j.canSee(file) && listed(path.Ext(name), fileExtensions)
}

// discard judges restoring files, from the index or else from a commit, which loses staged changes too.
func (j *judge) discard(names []string, fromIndex bool) {
	for _, name := range names {
		file := j.resolve(strings.TrimPrefix(name, ":/"))
		if !j.disposable(file) && (!fromIndex || strings.HasPrefix(name, ":") || !j.hasNothingToLose(file)) {
			j.hold(discardsWork + " in " + j.spoken(wholeFolder(file)))
		}
	}
}

// uncommittedDiff follows unknownOutput for what `git diff` prints about the working folder.
const uncommittedDiff = "uncommitted"

// patch judges undoing the working folder's own diff. One that was saved to a file can be applied again.
func (j *judge) patch(args arguments, stdin string) {
	for _, arg := range args {
		if within(arg, "/dev/fd") {
			stdin += j.read(arg)
		}
	}
	if args.has("-R --reverse") && !args.rehearses() && strings.Contains(stdin, unknownOutput+uncommittedDiff) {
		j.hold(discardsWork)
	}
}

// diffsWorkingFolder tells `git diff HEAD` from a diff between two commits.
func (j *judge) diffsWorkingFolder(args arguments) bool {
	if i := slices.Index(args, "--"); i >= 0 {
		args = args[:i]
	}
	commits := slices.DeleteFunc(args.operands(""), func(name string) bool { return j.isPathspec(name) || listed(path.Ext(name), fileExtensions) })
	return len(commits) < 2 && !commits.include("*..* *^!")
}

func (j *judge) clean(names []string) {
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		if !j.disposable(name) {
			j.hold("deletes the files in " + j.spoken(j.resolve(name)) + " that Git does not track")
		}
	}
}
