package gate

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrap describes programs that run the command in their arguments.
type wrap struct {
	programs string
	// subcommand comes first, when there is one. valued are the options that take a value.
	subcommand, valued string
	// skip counts the operands in front of the command.
	skip int
}

const runnerOptions = `-p --package --from --with --python --project --directory --group --extra --env-file --spec
	-w --workspace -F --filter -C --dir --cwd --prefix -n --name -e --environment`

var wraps = []wrap{
	{"sudo doas pkexec run0", "", "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", 0},
	{"env cross-env cross-env-shell", "", "-u -C --unset --chdir", 0},
	{"command builtin exec nohup setsid noglob nocorrect busybox toybox chronic unbuffer xcrun arch fakeroot torsocks proxychains proxychains4 systemd-run", "", "-a", 0},
	{"time gtime", "", "-f -o --format --output", 0},
	{"nice ionice stdbuf caffeinate strace ltrace xvfb-run", "", "-n -c -i -o -e -t -w -p -s --adjustment", 0},
	{"timeout gtimeout", "", "-s -k --signal --kill-after", 1},
	{"chroot taskset chrt gosu su-exec setpriv", "", "", 1},
	{"repeat", "", "", 1}, // zsh's loop, which reads as a command in bash
	{"{", "", "", 0},      // and its braces
	{"nvm", "exec", "", 1},
	{"sops", "exec-env", "", 1},
	{"sshpass", "", "-p -f -d", 0},
	{"npx pnpx bunx uvx corepack", "", runnerOptions, 0},
	{"npm pnpm yarn bun", "exec|dlx|x", runnerOptions, 0},
	{"yarn", "workspace", "", 1},
	{"uv poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi devbox", "run", runnerOptions, 0},
	{"uv", "tool run", runnerOptions, 0},
	{"bundle composer rbenv pyenv asdf volta fnm lerna", "exec", "--scope", 0},
	{"direnv aws-vault chamber envchain", "exec", "", 1},
	{"dotenv env-cmd dotenvx", "", "-e -f -v -c", 0},
	{"doppler op infisical railway foreman honcho", "run", "-p -c -e -s --project --config --env --env-file --service --environment", 0},
	{"heroku", "run|run:detached", "-a -r --app --remote --size", 0},
	{"sail ddev lando spring", "", "", 0},
}

const shells = "sh bash zsh dash ksh ash fish csh tcsh mksh"

// wrapper sees through a program that runs another.
func (j *judge) wrapper(c call) (out string, handled bool) {
	inner := j.launcher(c)
	if inner == nil {
		inner = j.remote(c)
	}
	if inner == nil {
		inner = j.prefix(c)
	}
	if inner == nil {
		return "", false
	}
	j.subshell(func() { out = inner() })
	return out, true
}

// prefix handles the programs in wraps. Like its siblings, it returns nil for any other.
func (j *judge) prefix(c call) func() string {
	for i := range wraps {
		w := &wraps[i]
		if !listed(c.name, w.programs) {
			continue
		}
		rest, found := c.args.after(strings.Fields(w.subcommand)...)
		if !found {
			continue
		}
		command := rest.afterOptions(w.valued)
		options := rest[:len(rest)-len(command)]
		command = command.from(w.skip).afterOptions(w.valued)
		if c.name == "command" && options.has("-v -V") {
			return func() string { return command.at(0) + "\n" }
		}
		if w.subcommand == "workspace" {
			command = append(arguments{c.name}, command...)
		}
		return func() string { return j.wrapped(c, options, command) }
	}
	return nil
}

func (j *judge) wrapped(c call, options, command arguments) string {
	if dir := options.value("-C --chdir --cwd --directory"); dir != "" {
		j.dir = j.resolve(dir)
	}
	if j.aimsAt(call{args: options}, productionWords) {
		j.export("APP_ENV=production")
	}
	if strings.HasPrefix(c.name, "dotenv") && command.at(0) == "run" {
		command = command.from(1).afterOptions("-e -f --env-file")
	}
	for j.export(command.at(0)) || command.at(0) == "-" {
		command = command[1:]
	}
	switch {
	case len(command) == 0 && options.has("-s -i --shell --login") && c.name == "sudo":
		return j.script(c.stdin, "")
	case strings.Contains(command.at(0), " ") && !strings.HasPrefix(command[0], "/"): // env -S, npx -c, heroku run
		return j.script(command.joined(), c.stdin)
	}
	return j.run(command, c.stdin)
}

// export sets a variable from NAME=value, and reports whether the argument was one.
func (j *judge) export(arg string) bool {
	name, value, ok := strings.Cut(arg, "=")
	if ok = ok && syntax.ValidName(name); ok {
		j.vars[name] = variable{[]string{value}, true}
	}
	return ok
}

// launcher handles the programs that build commands, or hand text to a shell.
func (j *judge) launcher(c call) func() string {
	if listed(c.name, shells) {
		return func() string { return j.shell(c) }
	}
	var scripts arguments
	switch c.name {
	case "xargs", "gxargs", "parallel":
		return func() string { return j.xargs(c) }
	case "find", "gfind":
		return func() string { return j.find(c) }
	case "fd", "fdfind":
		return func() string { return j.fd(c) }
	case "su", "runuser", "script", "sg", "nix-shell", "flock":
		if scripts = c.args.values("-c --command --run"); scripts == nil {
			command := c.args.afterOptions("-u -w -E --timeout")
			if c.name != "runuser" {
				command = command.from(1)
			}
			return func() string { return j.run(command, "") + j.script(c.stdin, "") }
		}
	case "watch", "entr":
		scripts = arguments{c.args.afterOptions("-n --interval").joined()}
	case "at", "batch":
		scripts = arguments{c.stdin}
	case "concurrently", "hyperfine":
		scripts = append(c.args.operands("-n --names -c --export-json"), c.args.values("--prepare --cleanup --setup")...)
	case "screen":
		if command := c.args.afterOptions("-S -c -t -p"); len(command) > 0 && !c.args[:len(c.args)-len(command)].has("-X") {
			return func() string { return j.run(command, "") }
		}
	case "nodemon":
		scripts = c.args.values("-x --exec")
	case "mise", "nix", "watchexec":
		if i := slices.IndexFunc(c.args, func(arg string) bool { return listed(arg, "-- -c --command") }); i >= 0 {
			return func() string { return j.run(c.args[i+1:], c.stdin) }
		}
	}
	if len(scripts) == 0 {
		return nil
	}
	return func() string { return j.script(strings.Join(scripts, "\n"), "") }
}

// shell follows a new shell, which sees only exported variables.
func (j *judge) shell(c call) string {
	rest := c.args.afterOptions("-o -O --rcfile --init-file")
	options := c.args[:len(c.args)-len(rest)]
	maps.DeleteFunc(j.vars, func(_ string, v variable) bool { return !v.exported })
	switch j.params = nil; {
	case options.has("-n --help --version"):
		return ""
	case options.has("-c --command"):
		if len(rest) > 1 {
			j.params = rest[1:]
		}
		return j.evaluate(rest.at(0), c.stdin)
	case len(rest) == 0 || options.has("-s") || listed(rest[0], "- /dev/stdin"):
		return j.evaluate(c.stdin, "")
	}
	if text, written := j.files[j.resolve(rest[0])]; written {
		j.params = rest
		return j.script(text, c.stdin)
	}
	if !strings.Contains(rest[0], "/") {
		rest = append(arguments{"./" + rest[0]}, rest[1:]...)
	}
	return j.run(rest, c.stdin)
}

// ownScript follows a script that this same command wrote and now runs by its path.
func (j *judge) ownScript(c call) (out string, handled bool) {
	if len(j.files) == 0 || !strings.Contains(c.path, "/") {
		return "", false
	}
	text, written := j.files[j.resolve(c.path)]
	if !written || strings.HasPrefix(text, downloaded) && !matches(c.name, "*.sh *.bash *install*") {
		return "", false
	}
	interpreter := []string{"sh"}
	if line, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(line, "#!") {
		interpreter = strings.Fields(line[2:])
	}
	return j.run(slices.Concat(interpreter, []string{c.path}, c.args), c.stdin), true
}

func (j *judge) xargs(c call) string {
	command := c.args.afterOptions("-I -J -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter --arg-file --jobs")
	options := c.args[:len(c.args)-len(command)]
	items := strings.Fields(strings.ReplaceAll(c.stdin, "\x00", " "))
	if i := slices.Index(command, ":::"); i >= 0 {
		command, items = command[:i], command[i+1:]
	}
	if len(items) == 0 {
		items = []string{unknownOutput}
	}
	if c.name == "parallel" && strings.Contains(command.at(0), " ") {
		command = arguments{"sh", "-c", strings.TrimSuffix(command.joined(), " {}") + " {}"}
	}
	placeholder := options.value("-I -J --replace")
	if placeholder == "" {
		placeholder = "{}"
	}
	return j.runOnEach(command, placeholder, items)
}

// runOnEach runs a command with each item in place of the placeholder, or else with all of them at its end.
func (j *judge) runOnEach(command arguments, placeholder string, items []string) string {
	if len(command) == 0 {
		return strings.Join(items, " ") + "\n"
	}
	line := command.joined()
	uses := strings.Count(line, placeholder)
	if uses == 0 {
		return j.run(slices.Concat(command, items), "")
	}
	var out strings.Builder
	for _, item := range items {
		if !j.spend(len(line) + uses*len(item)) {
			break
		}
		filled := make([]string, len(command))
		for i, arg := range command {
			filled[i] = strings.ReplaceAll(arg, placeholder, item)
		}
		out.WriteString(j.run(filled, ""))
	}
	return out.String()
}
