package gate

import (
	"path"
	"slices"
	"strings"
)

// run judges one program, and returns what it prints as far as that can be known.
func (j *judge) run(argv []string, stdin string) string {
	defer j.leave()
	if len(argv) == 0 || !j.enter() || !j.spend(workPerLookup+len(stdin)+8*len(argv)) {
		return ""
	}
	c := newCall(argv, stdin)
	j.started = j.started || !listed(c.name, "cd pushd echo ls pwd")
	if j.applyOwnRules(c) && !j.allowed {
		j.allowed = true
		defer func() { j.allowed = false }()
	}
	switch {
	case strings.HasPrefix(c.path, downloaded) && !strings.Contains(c.path, "/"):
		j.runsDownload()
		return ""
	case isUnknown(c.name): // such as $SUDO or $PYTHON
		j.run(c.args, stdin)
		return unknownOutput
	}
	for _, follow := range [...]func(*judge, call) (string, bool){
		(*judge).builtin, (*judge).ownScript, (*judge).wrapper, (*judge).interpreter, (*judge).printer,
	} {
		if out, handled := follow(j, c); handled {
			return out
		}
	}
	j.inspect(c)
	if c.name == "git" {
		c.args = c.args.afterOptions(gitOptions)
	}
	return j.reported(c)
}

// passedOn is the output of a program that the gate knows nothing about. A download stays one.
func passedOn(stdin string) string {
	if strings.Contains(stdin, downloaded) {
		return downloaded + "\n"
	}
	return unknownOutput + "\n"
}

// applyOwnRules applies the person's hold rules, and reports whether an allow rule matches.
func (j *judge) applyOwnRules(c call) (allowed bool) {
	if len(j.ctx.Hold)+len(j.ctx.Allow) == 0 {
		return false
	}
	line := strings.Join(append([]string{c.path}, c.args...), " ")
	short := path.Base(c.path) + line[len(c.path):]
	fits := func(pattern string) bool {
		pattern = strings.ReplaceAll(pattern, " ~/", " "+j.ctx.Home+"/")
		return Glob(pattern, line) || Glob(pattern, short)
	}
	if i := slices.IndexFunc(j.ctx.Hold, fits); i >= 0 {
		j.report(firm, `matches your rule "`+shown(j.ctx.Hold[i])+`"`)
	}
	return slices.ContainsFunc(j.ctx.Allow, fits)
}

// inspect judges a program that runs no other.
func (j *judge) inspect(c call) {
	if j.fileCommand(c) || c.args.rehearses() {
		return
	}
	switch c.name {
	case "git":
		c = j.git(c)
	case "chmod", "chown", "chgrp", "setfacl", "chattr", "chflags":
		j.permissions(c)
	case "kill", "pkill", "killall":
		j.kill(c)
	case "cargo":
		if strings.HasPrefix(c.args.at(0), "+") { // a toolchain
			c.args = c.args[1:]
		}
	case "go":
		if rest, found := c.args.after("run"); found && !rest.include("*.go") { // a tool, by its module path
			j.run(rest.afterOptions("-tags -ldflags"), c.stdin)
		}
	case "kubectl", "kubectx", "kubens":
		if (c.name != "kubectl" || c.args.include("use-context set-context")) && j.aimsAt(c, productionWords) {
			j.export("KUBE_CONTEXT=production")
		}
	case "scp":
		j.upload(c.args.last())
	case "rsync":
		j.rsync(c)
	}
	j.noteGenerated(c)
	j.databaseClient(c)
	j.disk(c)
	j.self(c)
	known := j.task(c)
	if j.least > ordinary { // the rest finds nothing graver
		return
	}
	for _, tools := range families {
		known = j.apply(tools, ordinary, c) || known
	}
	if !known {
		j.unlisted(c)
	}
}

const runsUnseenScript = "runs a script from the internet without showing it first"

func (j *judge) runsDownload() {
	if !j.throwaway {
		j.report(floor, runsUnseenScript)
	}
}
