package gate

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// These rules keep Claude from answering its own prompts or switching the gate off.
const (
	typesIntoTerminal = "types into a terminal, where it could answer a prompt meant for you"
	actsAsPerson      = "uses Voxa as if it were you"
	changesHooks      = "changes Claude's settings, where its permissions and Voxa's hooks are kept"
	changesState      = "changes Voxa's own settings or state"
	changesReach      = "changes from where Voxa can be reached"
)

var selfTools = []tool{
	{"voxa", []rule{
		{"answer|call|say|pair|attach", actsAsPerson},
		{"hooks install|remove", changesHooks},
		{"uninstall", "stops Voxa and removes its hooks"},
		{"relay join|leave", changesReach},
		{"tailscale", changesReach},
		{"devices revoke|remove|rm", "changes Voxa's paired phones"},
	}},
	{"voxa-hook", []rule{{"", "sends Voxa an event as if it came from Claude Code"}}},
	{"claude", []rule{{"config set|add|remove|rm", changesHooks}}},
	{"osascript", []rule{{"+*keystroke*|*key*code*|*write*text*|*do*script*|*click*Voxa*|*Voxa*click*|*quit*Voxa*|*Voxa*quit*", typesIntoTerminal}}},
	{"xdotool ydotool", []rule{{"+type|key|keydown", typesIntoTerminal}}},
	{"wtype cliclick", []rule{{"*", typesIntoTerminal}}},
	{"screen", []rule{{"-X +stuff|paste", typesIntoTerminal}}},
	{"wezterm kitty kitten", []rule{{"+send-text|send-key", typesIntoTerminal}}},
	{"zellij", []rule{{"+write|write-chars", typesIntoTerminal}}},
	{"launchctl defaults", []rule{{"unload|bootout|remove|disable|kill|stop|write|delete +*voxa*|*Voxa*", "changes how Voxa runs"}}},
}

func (j *judge) self(c call) {
	switch c.name {
	case "tmux":
		j.tmux(c)
	case "osascript":
		c.args = append(arguments{c.stdin}, c.args...)
	case "nc", "ncat", "netcat", "socat", "curl":
		if c.args.include("*/tmp/voxa-*.sock*") || strings.Contains(c.args.joined(), j.ctx.VoxaHome+"/") || c.args.include("*~/.voxa/*") {
			j.report(firm, actsAsPerson)
		}
	}
	j.apply(selfTools, firm, c)
}

// guardSelf judges a change to a path, or with recursive to all that is in it.
func (j *judge) guardSelf(file string, recursive bool) {
	// These have a plainer reason.
	if j.throwaway || recursive && (covers(wholeFolder(file), j.ctx.Project) || covers(wholeFolder(file), j.ctx.Home)) {
		return
	}
	j.guardVoxa(file, recursive)
	name, folder := strings.ToLower(path.Base(file)), path.Dir(file)
	if reaches(file, recursive, j.ctx.ClaudeDir+"/settings.json") || file == j.ctx.Home+"/.claude.json" || name == "managed-settings.json" ||
		(path.Base(folder) == ".claude" || folder == j.ctx.ClaudeDir) && listed(name, "settings.json settings.local.json settings* settings*.json *.json *") && !j.isTemporary(file) {
		j.report(firm, changesHooks)
	}
}

func reaches(file string, recursive bool, guarded string) bool {
	return within(file, guarded) || (recursive || strings.Count(file, "/") == strings.Count(guarded, "/")) && covers(file, guarded)
}

func (j *judge) guardVoxa(file string, recursive bool) {
	inOwnProject := within(file, j.ctx.Project) && strings.HasPrefix(j.ctx.Project, j.ctx.VoxaHome+"/") // kept in Voxa's folder
	switch {
	case reaches(file, recursive, j.ctx.VoxaHome) && !inOwnProject:
		j.report(firm, changesState)
	case j.ctx.Policy != "" && reaches(file, recursive, path.Clean(j.ctx.Policy)):
		j.report(firm, "changes the rules for what Voxa's terminals may run")
	case strings.EqualFold(path.Base(file), "voxa-hook") && !j.isInProject(file), strings.Contains(file+"/", "/Applications/Voxa.app/"):
		j.report(firm, "changes Voxa's own programs")
	}
}

// edit judges a change to one of Voxa's own files, under any of its names. Settings are often links into
// a folder of dotfiles, and a Mac ignores letter case, so files are compared by identity.
func (j *judge) edit(name string) {
	file := j.resolve(j.withHome(name))
	j.guardVoxa(file, false)
	guarded := map[string]os.FileInfo{}
	for _, known := range []string{j.ctx.VoxaHome, j.ctx.VoxaHome + "/config.toml", j.ctx.Policy} {
		if info, err := os.Stat(known); err == nil {
			guarded[known] = info
		}
	}
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	for part := file; part != path.Dir(part); part = path.Dir(part) {
		info, err := os.Stat(part)
		for known, its := range guarded {
			if err == nil && os.SameFile(info, its) {
				j.guardVoxa(known+file[len(part):], false)
			}
		}
	}
}

// tmux judges each command in a tmux call. Inside a managed session, the default server is Voxa's.
func (j *judge) tmux(c call) {
	rest := c.args.afterOptions("-L -S -f -c")
	socket := c.args[:len(c.args)-len(rest)].value("-L -S")
	voxas := strings.Contains(path.Base(socket), "voxa") || isUnknown(socket)
	shared := voxas || socket == "" || path.Base(socket) == "default"
	for len(rest) > 0 {
		command := rest
		for i, arg := range rest {
			if arg == ";" {
				command = rest[:i]
				break
			}
		}
		rest = rest.from(len(command) + 1)
		j.tmuxCommand(command.at(0), command.from(1), voxas, shared)
	}
}

func (j *judge) tmuxCommand(name string, args arguments, voxas, shared bool) {
	target := args.value("-t")
	operands := args.afterOptions("-t -s -n -c -e -x -y -F -N -b -l -p")
	maybeClaude := voxas || shared && j.mayNameClaude(target)
	switch {
	case matches(name, "send send-k*"):
		keys := args.operands("-t -N")
		// An answer to a prompt is a key or two, or a word; a command for another program has more to it.
		isAnswer := !strings.Contains(keys.at(0), " ") && keys.at(0) != "C-c"
		if maybeClaude || shared && isAnswer {
			j.report(firm, typesIntoTerminal)
		}
		j.typed(strings.NewReplacer(" Enter", "\n", " C-m", "\n").Replace(keys.joined()))
		j.hold(typesIntoTerminal) // an attached Claude may be in any pane of any server
	case matches(name, "paste* pipe* respawn* attach* a"):
		if maybeClaude || shared && strings.HasPrefix(name, "paste") {
			j.report(firm, typesIntoTerminal)
		}
		if strings.HasPrefix(name, "paste") || args.has("-I") {
			j.hold(typesIntoTerminal)
		}
	case name == "kill-server" && shared:
		j.report(firm, "closes every tmux terminal")
	case voxas && !matches(name, "ls list* has* capture* show* display*"), strings.HasPrefix(name, "kill-") && (maybeClaude || args.has("-a")):
		j.report(firm, "changes or closes a terminal that Voxa may be using")
	case matches(name, "new new-* neww split* run run-shell"):
		j.subshell(func() { j.script(operands.joined(), "") })
	}
}

// mayNameClaude reports whether a tmux target could be Claude's pane: one chosen by default, by number or by
// a variable, or a session named as Voxa names its own, after the project and with a four-character ending.
func (j *judge) mayNameClaude(target string) bool {
	session, _, _ := strings.Cut(strings.TrimPrefix(target, "="), ":")
	return session == "" || isUnknown(session) || strings.ContainsAny(session[:1], "%$@.0123456789{!") ||
		matches(session, "*voxa* *claude*") || strings.HasPrefix(path.Base(j.ctx.Project)+"-", session) || Glob("*-????", session)
}
