package gate

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// builtin follows the commands that change the shell itself.
func (j *judge) builtin(c call) (out string, handled bool) {
	switch c.name {
	case "cd", "pushd", "popd":
		j.changeDir(c)
	case "read", "mapfile", "readarray":
		names := c.args.operands("-p -d -n -t -u")
		for _, name := range names {
			j.set(name, unknownVariable+name)
		}
		if line := strings.TrimSpace(c.stdin); len(names) == 1 && line != "" {
			j.set(names[0], strings.Split(line, "\n")...)
		}
	case "unset":
		for _, name := range c.args.operands("") {
			j.set(name, "")
		}
	case "set":
		if i := slices.Index(c.args, "--"); i >= 0 {
			j.params = c.args[i:]
		}
	case "shift":
		if len(j.params) > 1 {
			j.params = j.params[1:]
		}
	case "eval":
		return j.evaluate(c.args.joined(), c.stdin), true
	case "source", ".":
		return j.script(j.read(c.args.at(0)), c.stdin), true
	case "trap":
		j.subshell(func() { j.script(c.args.afterOptions("").at(0), "") })
	case "alias":
		for _, arg := range c.args {
			if name, value, ok := strings.Cut(arg, "="); ok {
				if file := j.parse(value + ` "$@"`); file != nil {
					j.funcs[name] = &syntax.Stmt{Cmd: &syntax.Block{Stmts: file.Stmts}}
				}
			}
		}
	default:
		return "", false
	}
	return "", true
}

func (j *judge) changeDir(c call) {
	target := c.args.operands("").at(0)
	switch {
	case c.name == "popd" || target == "-":
		if target = j.previousDir; target == "" {
			target = unknownVariable + "OLDPWD"
		}
	case target == "":
		target = j.ctx.Home
	default:
		target = j.resolve(target)
	}
	if j.ctx.Turn != nil && !j.started && j.stayedIn == "" && j.isMissing(target) {
		j.stayedIn = j.dir
	}
	if j.previousDir = j.dir; c.name == "popd" {
		j.previousDir = ""
	}
	j.dir = path.Clean(target)
}

// evaluate judges text that is run as shell code, when that text may have been computed.
func (j *judge) evaluate(text, stdin string) string {
	if name, ok := strings.CutPrefix(strings.TrimSpace(text), unknownVariable); ok && syntax.ValidName(name) {
		j.hold("runs whatever is in $" + shown(name) + ", which cannot be checked")
	}
	return j.script(text, stdin)
}
