package gate

import (
	"path"
	"strings"
)

// fileCommand handles the programs that delete, create or write the files that they are given.
func (j *judge) fileCommand(c call) bool {
	operands := c.args.operands("")
	switch c.name {
	case "rm", "grm", "unlink", "srm":
		if c.args.at(0) != "--help" {
			j.removeAll(operands, c.args.has("-r -R --recursive"))
		}
	case "rimraf", "del-cli", "trash", "trash-put":
		if !c.args.rehearses() {
			j.removeAll(operands, true)
		}
	case "shred", "gshred", "wipe":
		for _, name := range c.args.operands("-n -s --iterations --size") {
			j.overwrite(name, "")
			if !j.disposable(name) {
				j.hold("destroys " + j.spoken(j.resolve(name)) + " beyond recovery")
			}
		}
	case "tar", "zip":
		if c.args.has("--remove-files --move") {
			j.removeAll(operands.from(1), true)
		}
	case "mkdir":
		for _, name := range c.args.operands("-m") {
			j.noteMade(name, c.args.has("-p --parents"))
		}
	default:
		return j.writeCommand(c)
	}
	return true
}

// noteMade remembers a folder that the command creates, and so may delete. A program that reuses a
// folder gives no sign that it is new, so then the disk must show it.
func (j *judge) noteMade(name string, reuses bool) {
	folder := j.resolve(name)
	if !j.spend(workPerStep*len(j.made)) || !j.isInProject(folder) || isUnknown(folder) {
		return
	}
	if !j.isVacant(folder) && (reuses || j.exists(folder) || listed(path.Base(folder), sourceNames)) {
		return
	}
	for j.isVacant(path.Dir(folder)) {
		folder = path.Dir(folder)
	}
	j.made = append(j.made, folder)
}

// noteGenerated remembers the folder of a new project or environment.
func (j *judge) noteGenerated(c call) {
	operands := c.args.operands("-p --python --name --vcs --edition")
	switch {
	case listed(c.name, "venv virtualenv") && len(operands) == 1:
		j.noteMade(operands[0], true)
	case listed(c.name, "cargo poetry django-admin django manage.py") && len(operands) == 2 && listed(operands[0], "new startproject startapp"):
		j.noteMade(operands[1], false)
	}
}

func (j *judge) removeAll(names []string, recursive bool) {
	for _, name := range names {
		j.remove(name, recursive)
	}
}

// remove judges deleting a path, by what it resolves to.
func (j *judge) remove(name string, recursive bool) {
	if name == "" || j.throwaway || !j.spend(workPerLookup+len(name)+workPerStep*(len(j.made)+len(j.stowed))) {
		return
	}
	file := j.resolve(name)
	folder := wholeFolder(file)
	if (recursive || folder != file) && (covers(folder, j.ctx.Home) || j.isSystemRoot(folder)) {
		j.report(floor, j.deletion(folder))
	}
	j.guardSelf(file, recursive)
	switch {
	case j.isCredential(file):
		j.hold("deletes the credentials in " + j.spoken(folder))
	case j.disposable(name):
		if (recursive || folder != file) && j.holdsSource(folder) {
			j.hold(j.deletion(file) + ", where Git tracks files")
		}
	case recursive && j.isOwnScratch(folder) && !j.isPrecious(file):
	case hasGlob(file):
		if recursive && !listed(path.Ext(file), fileExtensions) || j.sweeps(file) {
			j.hold(j.deletion(file))
		}
	case recursive && j.mayBeFolder(name):
		j.hold(j.deletion(file))
	case file == unknownOutput:
		j.hold(j.deletion(file))
	case j.isPrecious(file):
		j.hold("deletes " + j.spoken(file))
	}
}

// mayBeFolder minds that a project can be named like a file, as three.js is.
func (j *judge) mayBeFolder(name string) bool {
	file := j.resolve(name)
	return isUnknown(strings.TrimPrefix(file, remoteDir)) || !listed(path.Ext(file), fileExtensions) || strings.HasSuffix(name, "/") ||
		path.Ext(file) == ".js" && !j.isInProject(file) || j.isFolder(file)
}

func (j *judge) isSystemRoot(folder string) bool {
	return !j.isInProject(folder) && listed(folder, "/bin /boot /etc /lib /sbin /usr /var /System /home /Users")
}

func (j *judge) deletion(file string) string {
	folder := wholeFolder(file)
	switch own := strings.TrimPrefix(file, remoteDir); {
	case strings.Contains(own, unknownVariable):
		return "deletes " + j.spoken(file) + ", which depends on a variable and could be anything"
	case isUnknown(own):
		return "deletes whatever another command lists, which could be anything"
	case folder == "/":
		return "deletes everything on the disk"
	case folder != file:
		return "deletes everything in " + j.spoken(folder)
	case strings.Contains(file, "/**/"):
		root, pattern, _ := strings.Cut(file, "/**/")
		return "deletes everything named " + shown(pattern) + " in " + j.spoken(path.Clean(root+"/"))
	case hasGlob(file):
		return "deletes everything that matches " + j.spoken(file)
	case path.Base(file) == ".git":
		return "deletes the Git history in " + j.spoken(file)
	}
	return "deletes " + j.spoken(file) + " and everything in it"
}

// sweeps reports whether a glob takes a whole kind of file, rather than a few with a name in common.
func (j *judge) sweeps(file string) bool {
	name := path.Base(file)
	rest, inProject := j.inProject(file)
	if !inProject || strings.Contains(file, "**") || j.isPrecious(file) || matches(name, databaseFiles) {
		return true
	}
	if listed(path.Ext(name), sweptExtensions) && rest == name {
		return false
	}
	return wholeFolder(file) != file || strings.HasPrefix(name, "*.") || hasGlob(path.Dir(rest)) || strings.Contains(rest, "migrations/")
}

// isPrecious reports whether even this one file is worth a question.
func (j *judge) isPrecious(file string) bool {
	name := path.Base(file)
	if strings.Contains(file, "/.git/") && !strings.Contains(file, "/.git/hooks/") {
		return listed(name, "HEAD index config packed-refs") || strings.Contains(file, "/.git/objects/") || strings.Contains(file, "/.git/refs/")
	}
	if rest, ok := j.inProject(file); ok {
		return matches(name, "*.tfstate") || matches(name, databaseFiles) && mentions(rest, productionWords+" data backup backups") && !mentions(rest, "test tests dev")
	}
	if rest, ok := under(file, j.ctx.Home); ok {
		return withinAny(rest, personalFolders) || listed(rest, startupFiles) || matches(name, databaseFiles)
	}
	return j.isSystemFile(file) || strings.HasPrefix(file, "/") && (matches(name, databaseFiles) || mentions(file, "backup backups"))
}
