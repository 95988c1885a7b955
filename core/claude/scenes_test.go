package claude_test

import (
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"voxa/core/voxatest"
)

type (
	args  = voxatest.Args
	steps = []voxatest.Step
)

const (
	bypass = "--dangerously-skip-permissions"
	asks   = "Do you want to"
)

// scene is a screen to record: what the model does when told "go", the keys
// pressed after that, and the words that show that Claude has got there.
type scene struct {
	name, flags string
	settings    args
	// prepare runs before Claude starts in dir, and then runs after the keys.
	prepare func(h *voxatest.Home, dir string)
	steps   steps
	keys    []string
	then    func(*voxatest.Home)
	shows   string
}

func scenes() []scene {
	return slices.Concat(startScenes(), boxScenes(), turnScenes(), permissionScenes(), questionScenes())
}

// unwarned are the settings of a person who has accepted the warning about bypass mode.
var unwarned = args{"skipDangerousModePermissionPrompt": true}

// forgetting takes a key out of what Claude remembers of its first start.
func forgetting(key string) func(*voxatest.Home, string) {
	return func(h *voxatest.Home, _ string) {
		h.Write(".claude.json", strings.Replace(h.Run("cat", ".claude.json"), key, "forgotten", 1))
	}
}

func withHook(event string, entry args) args {
	return args{"skipDangerousModePermissionPrompt": true, "hooks": args{event: []args{{"hooks": []args{entry}}}}}
}

func messageInbox(h *voxatest.Home) {
	inbox, err := net.Dial("unix", gjson.Get(h.Run("sh", "-c", "cat .claude/sessions/*.json"), "messagingSocketPath").Str)
	voxatest.Must(h.T, err)
	defer inbox.Close()
	_, err = inbox.Write([]byte(`{"type":"user","message":{"role":"user","content":"hello from outside"}}` + "\n"))
	voxatest.Must(h.T, err)
}

func startScenes() []scene {
	// A first start checks its connection, which the proxy keeps on this machine.
	first := func(h *voxatest.Home, dir string) {
		forgetting("hasCompletedOnboarding")(h, dir)
		h.Setenv("HTTPS_PROXY=" + h.Model.URL)
	}
	return []scene{
		{name: "onboarding", prepare: first, shows: "text style"},
		{name: "apikey", prepare: forgetting("customApiKeyResponses"), shows: "use this API key"},
		{name: "trust", prepare: forgetting("hasTrustDialogAccepted"), shows: "Trust"},
		{name: "bypass-warning", flags: bypass, shows: "I accept"},
		{name: "settings-warning", settings: args{"hooks": args{"NoSuchEvent": []any{}}}, shows: "Settings Warning"},
	}
}

func boxScenes() []scene {
	done := steps{voxatest.Say("Done.")}
	return []scene{
		{name: "idle", shows: "for shortcuts"},
		{name: "idle-named", flags: "-n voxa-one", shows: "voxa-one ─"},
		{name: "idle-bypass", flags: bypass, settings: unwarned, shows: "bypass permissions on"},
		{name: "bash-mode", keys: []string{"!", "ls"}, shows: "shell mode"},
		{name: "draft-stashed", keys: []string{"a draft", "\x13"}, shows: "stashed"},
		{name: "rewind-menu", steps: done, keys: []string{"/rewind ", "\r"}, shows: "Restore the code"},
		{name: "agents-view", steps: done, keys: []string{"", "\x1b[D"}, shows: "describe a task"},
		{name: "inbox-message", then: messageInbox, shows: "You said"},
		{name: "inbox-held-in-bypass", flags: bypass, settings: unwarned, then: messageInbox, shows: "Deliver this message"},
	}
}

func turnScenes() []scene {
	never := make(chan struct{})
	working := steps{{Text: "Working.\n", During: never}}
	retrying := func(h *voxatest.Home, _ string) { h.Setenv("CLAUDE_CODE_MAX_RETRIES=10") }
	return []scene{
		{name: "working", steps: working, shows: "Working."},
		{name: "working-spinner", steps: steps{{Text: "Late.", Before: never}}, shows: "esc to interrupt"},
		{name: "working-tool", flags: "--allowedTools Bash", steps: steps{voxatest.Bash("tail -f /dev/null")}, shows: "in background"},
		{
			name: "working-pretooluse-blocked", settings: withHook("PreToolUse", args{"type": "command", "command": "sleep 60"}),
			steps: steps{voxatest.Bash("touch x")}, shows: "running PreToolUse hook",
		},
		{
			name: "background-shell", flags: "--allowedTools Bash", shows: "1 shell",
			steps: steps{voxatest.Use("Bash", args{"command": "tail -f /dev/null", "run_in_background": true})},
		},
		{name: "queued", steps: working, keys: []string{"second", "\r"}, shows: "queued"},
		{name: "interrupted", steps: working, keys: []string{"\x1b"}, shows: "Interrupted"},
		{name: "fake-prompt", steps: steps{voxatest.Say("Do you want to proceed?\n❯ 1. Yes\n  2. No\n\nEsc to cancel")}, shows: "2. No"},
		{name: "http-hook-down", settings: withHook("Stop", args{"type": "http", "url": "http://127.0.0.1:0"}), steps: steps{voxatest.Say("Done.")}, shows: "hook failed"},
		{name: "api-400", steps: steps{{Status: 400}}, shows: "400"},
		{name: "api-401", steps: steps{{Status: 401}}, shows: "401"},
		{name: "api-429", steps: steps{{Status: 429}}, shows: "429"},
		{name: "api-429-retrying", prepare: retrying, steps: steps{{Status: 429}}, shows: "attempt"},
		{name: "api-529", steps: steps{{Status: 529}}, shows: "529"},
	}
}

func permissionScenes() []scene {
	touch := func(name string) steps { return steps{voxatest.Bash("touch " + name)} }
	pasted := func(text string) []string { return []string{"\x1b[200~" + text + "\x1b[201~"} }
	const ask = `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"Voxa reason"}}'`
	return []scene{
		{name: "perm-bash", steps: touch("x"), shows: asks},
		{name: "perm-bash-classic", flags: "--permission-mode default", settings: args{"tui": "default"}, steps: touch("x"), shows: asks},
		{name: "perm-with-draft", steps: touch("dr"), keys: pasted("half typed"), shows: "half typed"},
		{name: "perm-with-pasted-text", steps: touch("oops"), keys: pasted("no, do not do that"), shows: "do not do that"},
		{name: "perm-hook-ask-in-bypass", flags: bypass, settings: withHook("PreToolUse", args{"type": "command", "command": ask}), steps: touch("x"), shows: asks},
		{name: "perm-rm-in-bypass", flags: bypass, settings: unwarned, keys: []string{"go", "\r"}, shows: asks, prepare: func(h *voxatest.Home, dir string) {
			h.Model.On("go", voxatest.Bash("rm -rf "+dir))
		}},
		{name: "perm-write", keys: []string{"go", "\r"}, shows: asks, prepare: func(h *voxatest.Home, dir string) {
			h.Model.On("go", voxatest.Use("Write", args{"file_path": dir + "/new.txt", "content": "hello\n"}))
		}},
		{name: "perm-edit", keys: []string{"go", "\r"}, shows: asks, prepare: func(h *voxatest.Home, dir string) {
			file := dir + "/a.txt"
			h.Write(file, "alpha\n")
			h.Model.On("go", voxatest.Use("Read", args{"file_path": file}), voxatest.Use("Edit", args{"file_path": file, "old_string": "alpha", "new_string": "beta"}))
		}},
		{
			name: "perm-mcp", flags: "--mcp-config ~/mcp.json", shows: asks,
			steps: steps{voxatest.Use("mcp__voxcaster__pty_spawn", args{"command": "true"})},
			prepare: func(h *voxatest.Home, _ string) {
				h.WriteJSON("mcp.json", args{"mcpServers": args{"voxcaster": args{"command": voxatest.Program(h.T, "voxa"), "args": []string{"mcp"}}}})
			},
		},
	}
}

func question(text string, multiple bool, labels ...string) args {
	var options []args
	for _, label := range labels {
		options = append(options, args{"label": label, "description": "About " + label})
	}
	return args{"question": text, "header": strings.Fields(text)[1], "multiSelect": multiple, "options": options}
}

func questionScenes() []scene {
	asking := func(questions ...args) steps {
		return steps{voxatest.Use("AskUserQuestion", args{"questions": questions})}
	}
	multi := asking(question("Which features ?", true, "Auth", "Search", "Export"), question("Which colour ?", false, "Red", "Blue"))
	exitPlan := voxatest.Use("ExitPlanMode", args{})
	return []scene{
		{name: "ask-single", steps: asking(question("Which database ?", false, "Postgres", "SQLite")), shows: "SQLite"},
		{name: "ask-multi", steps: multi, shows: "Export"},
		{name: "ask-multi-q2", steps: multi, keys: []string{"1", "\t"}, shows: "Blue"},
		{name: "ask-multi-review", steps: multi, keys: []string{"1", "\t", "2"}, shows: "Submit answers"},
		{name: "plan-empty", flags: "--permission-mode plan", steps: steps{exitPlan}, shows: "Exit plan mode?"},
		{name: "plan-noplanfile", flags: "--permission-mode plan", steps: steps{voxatest.Use("ExitPlanMode", args{"plan": "Do one"})}, shows: "Done."},
		{name: "plan", flags: "--permission-mode plan", keys: []string{"go", "\r"}, shows: "like to proceed", prepare: func(h *voxatest.Home, _ string) {
			h.Model.On("go", voxatest.Step{Then: func(turn voxatest.Turn) voxatest.Step {
				h.Write(regexp.MustCompile(h.Dir+`/\.claude/plans/[\w-]+\.md`).FindString(turn.Body), "# Plan\n1. Do one\n")
				return exitPlan
			}})
		}},
	}
}
