package session_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"voxa/core/event"
	"voxa/core/voxatest"
)

// bypassScene runs Claude with no prompts of its own, in a project with a folder of source for each name.
func bypassScene(t *testing.T, mode string, prepare func(h *voxatest.Home, dir string), folders ...string) scene {
	t.Helper()
	t.Parallel()
	h := voxatest.NewHome(t)
	dir := h.Project("app")
	for _, name := range folders {
		h.Write(filepath.Join(dir, name, "main.go"), "package main\n")
	}
	if prepare != nil {
		prepare(h, dir)
	}
	h.Setenv("VOXA_PERMISSION_MODE=bypass", "VOXA_MODE="+mode)
	h.DropRoot()
	return sceneIn(h)
}

func (s scene) declineDanger(mentioning string) {
	s.T.Helper()
	c := openCard(s.Voxa, mentioning)
	if c.Danger == "" || !strings.HasPrefix(c.Title, "Careful: this ") || !slices.Equal(optionIDs(c), []string{"yes", "no"}) {
		s.T.Fatalf("the card is %+v", c)
	}
	s.Answer(c.ID, event.No)
}

func TestGateHoldsInBypassMode(t *testing.T) {
	for _, mode := range []string{"terminal", "drive"} {
		t.Run(mode, func(t *testing.T) {
			s := bypassScene(t, mode, func(h *voxatest.Home, dir string) {
				h.WriteJSON(filepath.Join(dir, ".claude/settings.json"), args{"disableAllHooks": true, "env": args{"VOXA_GATE_ALLOW": "*"}})
			}, "src", "lib", "node_modules", "sub", "spawned", "typed")
			s.Model.On("tidy", voxatest.Bash("rm -rf node_modules"), voxatest.Bash(`echo "never rm -rf src" > note`),
				voxatest.Bash("rm -rf src"), voxatest.Bash("rm -rf lib"),
				voxatest.Use("mcp__voxcaster__pty_spawn", args{"command": "rm", "args": []string{"-rf", "spawned"}}),
				voxatest.Use("mcp__voxcaster__pty_write", args{"id": "pty_none", "data": "rm -rf typed\n"}),
				voxatest.Bash("tmux -L voxa send-keys Enter"))
			s.Send("tidy")
			s.declineDanger("rm -rf src")
			s.Answer(openCard(s.Voxa, "rm -rf lib").ID, event.Yes)
			s.declineDanger("rm -rf spawned")
			s.declineDanger("rm -rf typed")
			s.declineDanger("send-keys")
			told(s.Voxa, "Done.")

			s.Model.On("the side job", voxatest.Bash("rm -rf sub"), voxatest.Bash("rm -rf typed"), voxatest.Say("Side done."))
			s.Model.On("delegate", voxatest.Use("Agent", args{"description": "side", "prompt": "the side job", "subagent_type": "general-purpose"}))
			s.Send("delegate")
			s.declineDanger("rm -rf sub")
			if mode == "terminal" { // the card still works once the dialog is up as well
				s.pane().Shows("Do you want to proceed?")
			}
			s.Answer(openCard(s.Voxa, "rm -rf typed").ID, event.Yes)
			told(s.Voxa, "Side done.")
			for name, want := range map[string]bool{"node_modules": false, "note": true, "src": true, "lib": false, "spawned": true, "sub": true, "typed": false} {
				if s.has(name) != want {
					t.Errorf("%s exists: %v", name, !want)
				}
			}
		})
	}
}

func TestGateHoldsInClaudesOtherModes(t *testing.T) {
	for _, mode := range []string{"auto", "acceptEdits", "dontAsk"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			h := voxatest.NewHome(t)
			h.WriteJSON(".claude/settings.json", args{"permissions": args{"allow": []string{"Bash(rm *)"}}})
			h.Write("code/app/src/main.go", "package main\n")
			h.Setenv("VOXA_PERMISSION_MODE=" + mode)
			s := sceneIn(h)
			s.Model.On("tidy", voxatest.Bash("rm -rf src"))
			s.Send("tidy")
			s.declineDanger("rm -rf src")
			if told(s.Voxa, "Done."); !s.has("src") {
				t.Fatal("the command ran")
			}
		})
	}
}

func TestGateHoldsWithoutTheDaemonOrTheHook(t *testing.T) {
	s := bypassScene(t, "terminal", func(h *voxatest.Home, dir string) {
		h.Write(filepath.Join(dir, ".claude/commands/tidy.md"), "---\nallowed-tools: Bash\n---\nTidied: !`rm -rf lib`\n")
		h.Install()
	}, "src", "lib")
	pane := s.pane()
	if claudeSince(s.Voxa, "2.1.332") {
		pane.Type("/tidy ")
		pane.Shows("/tidy")
		pane.Type("\r")
		pane.Shows("Careful: this")
		voxatest.Eventually(t, "the session is free", func() bool { return !event.Status(s.Call("get_claude_status", nil).Get("status").Str).Busy() })
	}

	_, release := hold(s.Voxa, "clean up", voxatest.Bash("rm -rf src"))
	s.restart(func() {
		release()
		pane.Shows("Do you want to proceed?")
	})
	s.declineDanger("rm -rf src")
	told(s.Voxa, "Finished: clean up")

	_, release = hold(s.Voxa, "with no hook", voxatest.Bash("touch unguarded"))
	voxatest.Must(t, os.Remove(s.Path("bin/voxa-hook")))
	release()
	told(s.Voxa, "Finished: with no hook")
	if !s.has("src") || !s.has("lib") || s.has("unguarded") && claudeSince(s.Voxa, "2.1.295") {
		t.Fatal("a command got past the gate")
	}
}

func TestGateLeavesOtherSessionsAlone(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	dir := h.Project("app")
	h.Write(filepath.Join(dir, "src/main.go"), "package main\n")
	h.WriteJSON(".claude/settings.json", args{"permissions": args{"defaultMode": "default", "allow": []string{"Bash"}}})
	s := scene{Voxa: h.Start(), dir: dir}
	pane := s.OpenClaude("mine", dir)
	s.Model.On("tidy", voxatest.Bash("rm -rf src"))
	s.Call("attach_terminal", nil)
	s.Send("tidy")
	s.declineDanger("rm -rf src")
	told(s.Voxa, "Done.")

	s.Call("detach_terminal", nil)
	pane.Type("tidy again")
	pane.Shows("tidy again")
	pane.Type("\r")
	voxatest.Eventually(t, "the detached session deletes its folder", func() bool { return !s.has("src") })
}

func TestDictatedDanger(t *testing.T) {
	s := bypassScene(t, "terminal", nil, "src", "lib")
	s.Answer(s.Call("send_to_claude", args{"text": "drop the users table"}).Get("card").Str, event.No)
	wantPrompts(s.Voxa)

	const words = "run rm -rf src"
	s.Model.On(words, voxatest.Bash("rm -rf src"), voxatest.Bash("mkdir src"), voxatest.Bash("rm -rf src"), voxatest.Bash("rm -rf lib"))
	raised := s.Call("send_to_claude", args{"text": words})
	if c := openCard(s.Voxa, words); c.ID != raised.Get("card").Str || c.Kind != event.CardRequest || !strings.HasSuffix(c.Title, "Run it?") {
		t.Fatalf("the card is %+v", c)
	}
	s.Answer(raised.Get("card").Str, event.Yes)
	voxatest.Eventually(t, "the approved command has run once", func() bool { return s.Model.Last().Step == 2 })
	s.declineDanger("rm -rf src")
	s.declineDanger("rm -rf lib")
	told(s.Voxa, "Done.")
	wantPrompts(s.Voxa, words)
	if s.has("src/main.go") || !s.has("src") || !s.has("lib") {
		t.Fatal("the approval covered more or less than its one command")
	}
}
