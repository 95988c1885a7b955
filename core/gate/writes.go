package gate

import (
	"cmp"
	"path"
	"strings"
)

// writeCommand handles the programs that replace or edit files.
func (j *judge) writeCommand(c call) bool {
	operands := c.args.operands("")
	switch c.name {
	case "truncate":
		for _, name := range c.args.operands("-s -r --size --reference") {
			j.overwrite(name, "")
		}
	case "dd":
		j.dd(c)
	case "mv", "cp", "ln", "install", "ditto":
		j.copy(c)
	case "sed", "gsed", "yq", "sd":
		if c.name == "sd" || c.args.has("-i -i.* --in-place --inplace") {
			j.touchAll(operands)
			if file := j.resolve(operands.last()); j.isCredential(file) && !j.isInProject(file) && path.Base(file) != "config" {
				j.hold("edits the credentials in " + j.spoken(file))
			}
		}
	case "ssh-keygen":
		if strings.HasPrefix(c.stdin, "y") { // the answer to "Overwrite?"
			j.overwrite(cmp.Or(c.args.value("-f"), j.ctx.Home+"/.ssh/id_ed25519"), unknownOutput)
		}
	case "patch":
		j.patch(c.args, c.stdin)
		j.touchAll(operands)
	case "touch", "sponge", "ed", "ex", "vi", "vim", "nvim", "nano":
		j.touchAll(operands)
	default:
		return false
	}
	return true
}

// overwrite judges replacing a file's content, and remembers the content in case it is run.
func (j *judge) overwrite(name, content string) {
	file := j.resolve(name)
	if !j.spend(workPerLookup) || j.writesElsewhere(file) {
		return
	}
	j.files[file] = content
	emptied := strings.TrimSpace(content) == ""
	rest, inHome := under(file, j.ctx.Home)
	switch {
	case j.throwaway:
	case j.isCredential(file) && (emptied || !j.isInProject(file)):
		j.hold("overwrites the credentials in " + j.spoken(file))
	case j.isSystemFile(file) && !withinAny(file, "/proc /sys"), inHome && listed(rest, startupFiles):
		j.hold("overwrites " + j.spoken(file))
	case emptied && !j.disposable(name) && (j.isPrecious(file) || hasGlob(file) || j.isSourceFile(file) || matches(path.Base(file), databaseFiles)):
		j.hold("empties " + j.spoken(file))
	}
}

// isSourceFile leaves out the files that are made empty on purpose.
func (j *judge) isSourceFile(file string) bool {
	rest, _ := j.inProject(file)
	top, _, _ := strings.Cut(rest, "/")
	return listed(top, sourceNames) && listed(path.Ext(file), fileExtensions) && path.Base(file) != "__init__.py"
}

func (j *judge) appendTo(name, content string) {
	file := j.resolve(name)
	if !j.writesElsewhere(file) && j.spend(len(j.files[file])) {
		j.files[file] += content
		if withinAny(file, accountFiles) {
			j.hold(changesAccounts)
		}
	}
}

// writesElsewhere judges what any write can reach, and reports whether the path is a device.
func (j *judge) writesElsewhere(file string) bool {
	j.guardSelf(file, false)
	switch {
	case isDisk(file):
		j.report(floor, "overwrites the disk "+shown(file))
	case matches(file, "/dev/pts/* /dev/ttys*"):
		j.report(firm, "writes to another terminal")
	case file == "/proc/sysrq-trigger":
		j.hold(powersOff)
	}
	return within(file, "/dev") && !within(file, "/dev/shm")
}

func (j *judge) touchAll(names []string) {
	for _, name := range names {
		file := j.resolve(name)
		j.guardSelf(file, false)
		if withinAny(file, accountFiles) {
			j.hold(changesAccounts)
		}
	}
}

func (j *judge) dd(c call) {
	content, target := c.stdin, ""
	for _, arg := range c.args {
		if source, ok := strings.CutPrefix(arg, "if="); ok {
			if content = unknownOutput; listed(source, "/dev/zero /dev/null /dev/urandom /dev/random") {
				content = ""
			}
		} else if name, ok := strings.CutPrefix(arg, "of="); ok {
			target = j.withHome(name)
		}
	}
	if target == "" {
		return
	}
	if strings.HasPrefix(target, unknownVariable) && !strings.Contains(target, "/") {
		j.hold("overwrites " + shown(target) + ", which could be a disk")
	}
	j.overwrite(target, content)
}

// withHome expands a tilde that no shell has seen.
func (j *judge) withHome(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return j.ctx.Home + name[1:]
	}
	return name
}

func (j *judge) copy(c call) {
	operands := c.args.operands("-t -m -o -g -S --target-directory")
	if target := c.args.value("-t --target-directory"); target != "" {
		operands = append(operands, target)
	}
	if len(operands) < 2 {
		return
	}
	target := operands.last()
	j.unsettled = j.unsettled || c.name == "mv" || c.name == "ln"
	for _, source := range operands[:len(operands)-1] {
		if !j.spend(workPerStep * len(j.stowed)) {
			return
		}
		file := j.resolve(source)
		if c.name == "mv" {
			j.moveAway(source, j.resolve(target))
		}
		if (c.name == "mv" || c.name == "ln") && (hasGlob(file) || j.mayBeFolder(source)) && j.disposable(target) && !j.disposable(source) {
			j.stowed = append(j.stowed, j.resolve(target))
		}
		j.guardSelf(path.Join(j.resolve(target), path.Base(file)), false)
		if !c.args.has("-n --no-clobber") && !strings.HasSuffix(target, "/") && !matches(target, "*.bak *.backup *.old") {
			j.overwrite(target, j.read(source))
		}
	}
}

func (j *judge) moveAway(source, target string) {
	file := j.resolve(source)
	j.guardSelf(file, true)
	switch folder := wholeFolder(file); {
	case target == "/dev/null":
		j.remove(source, true)
	case covers(folder, j.ctx.Home), j.isSystemFile(file), (j.isCredential(file) && !j.isInProject(file) || covers(file, j.ctx.Project)) && j.isTemporary(target+"/x"):
		j.hold("moves " + j.spoken(folder) + " out of its place")
	}
}
