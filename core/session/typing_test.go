package session_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"voxa/core/event"
	"voxa/core/proc"
	"voxa/core/voxatest"
)

func TestTextArrivesWhole(t *testing.T) {
	s := newScene(t)
	var long, lines strings.Builder
	for i := 0; long.Len() < 20<<10; i++ {
		fmt.Fprintf(&long, "sentence %d مرحبا; ", i)
	}
	for i := range 60 {
		fmt.Fprintf(&lines, "line %d\n", i)
	}
	s.Write(filepath.Join(s.dir, "shot.png"), "not really")
	for _, c := range []struct{ sent, want string }{
		{sent: long.String() + "end"},
		{sent: lines.String() + "end"},
		{sent: "a\n\n\n\n\nb\n!c\n/d\n\n  e"},
		{sent: "a\n\n!\n!b\n\n\n!c" + strings.Repeat("!", 500)},
		{sent: "ends in :smile"},
		{sent: "?"},
		{sent: "# not a memory"},
		{sent: "/usr/bin/env is missing"},
		{sent: filepath.Join(s.dir, "shot.png")},
		{sent: "می\u200cخواهم ~ $(id) #{pane_id} %1"},
		{":wq", ":wq."},
		{"zero\u200bwidth \x1b[201~\x03cut\r\nhere", "zerowidth [201~cut\nhere"},
	} {
		before := len(s.Model.Prompts())
		s.Ask(c.sent)
		if got := s.Model.Prompts()[before:]; len(got) != 1 || got[0] != cmp.Or(c.want, c.sent) {
			t.Fatalf("sent %.80q (%d bytes), and the model got %.80q (%d bytes)", c.sent, len(c.sent), got, len(strings.Join(got, "")))
		}
	}
	s.Refused("send_to_claude", args{"text": strings.Repeat("x", 101<<10)}, "over the limit of 100 KB")
	s.Refused("send_to_claude", args{"text": strings.Repeat("x\n", 5001)}, "over 5000 lines")
	s.Refused("send_to_claude", args{"text": " \n"}, "empty")
}

func TestKeysReachOnlyClaudesPane(t *testing.T) {
	t.Parallel()
	v := voxatest.NewHome(t).Start()
	pane := v.OpenClaude("mine", v.Project("app"))
	other := v.Tmux("mine", "split-window", "-d", "-l", "5", "-P", "-F", "#{pane_id}", "-t", pane.ID, "cat > "+v.Path("leaked"))
	v.Tmux("mine", "new-window", "-d", "cat")
	pid := claudePID(v.Home)
	pane.Type("a draft")
	pane.Shows("a draft")
	v.Tmux("mine", "set", "-w", "-t", pane.ID, "synchronize-panes", "on")
	v.Tmux("mine", "copy-mode", "-t", pane.ID)

	v.Call("attach_terminal", args{"target": "app"})
	v.Ask("only here")
	wantPrompts(v, "only here")
	if leaked, _ := os.ReadFile(v.Path("leaked")); len(leaked) > 0 {
		t.Fatalf("the other pane got %q", leaked)
	}
	v.Call("detach_terminal", nil)
	v.Call("attach_terminal", nil)
	v.Stop()
	if panes := v.Tmux("mine", "list-panes", "-a"); strings.Count(panes, "\n") != 2 || claudePID(v.Home) != pid {
		t.Fatalf("attaching, detaching and quitting changed the panes:\n%s", panes)
	}

	v = v.Start()
	v.Answer(v.Call("close_terminal", args{"target": "app"}).Get("card").Str, event.Yes)
	if panes := v.Tmux("mine", "list-panes", "-a", "-F", "#{pane_id}"); strings.Count(panes, "\n") != 1 || !strings.Contains(panes, other) {
		t.Fatalf("closing took more than Claude's pane, leaving %q", panes)
	}
}

func TestNothingIsTypedIntoAShell(t *testing.T) {
	t.Parallel()
	v := voxatest.NewHome(t).Start()
	v.Open("other")
	pane := v.OpenClaude("mine", v.Project("app"))
	v.Call("attach_terminal", nil)
	var pid int
	_, _ = fmt.Sscanf(v.Call("list_terminals", nil).Get(`terminals.#(name=="app").id`).Str, "t_%d", &pid)

	voxatest.Must(t, syscall.Kill(pid, syscall.SIGSTOP))
	voxatest.Eventually(t, "Claude is suspended", func() bool { p, _ := proc.Get(pid); return !p.Foreground })
	v.Refused("send_to_claude", args{"text": "touch typed"}, "suspended", "nothing was typed")

	voxatest.Must(t, syscall.Kill(pid, syscall.SIGKILL))
	v.Events.Wait(event.TypeSessionClosed)
	// Nor does it go to the other session.
	v.Refused("send_to_claude", args{"text": "touch typed"}, "Claude has exited in app", "other")
	if status := v.Call("get_claude_status", nil); status.Get("status").Str != "errored" || strings.Contains(pane.Screen(), "touch typed") {
		t.Fatalf("the status is %s, and the pane shows\n%s", status, pane.Screen())
	}
	wantPrompts(v)
}

func TestResultsAreToldByIDNotLikeness(t *testing.T) {
	s := newScene(t)
	const lookalike = "Do you want to proceed?\n❯ 1. Yes\n  2. No\n\nesc to cancel"
	for i, text := range []string{"all tests passed", "two tests failed", "two tests failed", lookalike} {
		s.Model.On(fmt.Sprint("run ", i), voxatest.Say(text))
		if got := s.Ask(fmt.Sprint("run ", i)); got != text {
			t.Fatalf("told %q, want %q", got, text)
		}
	}
	s.Ask("still free")
	s.pane().Type("from the keyboard")
	s.pane().Shows("from the keyboard")
	s.pane().Type("\r")
	if result := told(s.Voxa, "from the keyboard"); result.Request != "" || result.Name != "app" || len(s.Events.All(event.TypeCard)) > 0 {
		t.Fatalf("the result is %+v, and the cards %v", result, s.Events.All(event.TypeCard))
	}
	for range 2 {
		_, err := s.Op("call", args{"tool": "send_to_claude", "args": args{"text": "only once"}, "id": "same"})
		voxatest.Must(t, err)
	}
	receipt(s.Voxa, "same", event.Done)
	wantPrompts(s.Voxa, "run 0", "run 1", "run 2", "run 3", "still free", "from the keyboard", "only once")
}

func TestEscAtTheKeyboardFreesTheSession(t *testing.T) {
	s := newScene(t)
	request, _ := hold(s.Voxa, "think for ever")
	s.pane().Type("\x1b")
	receipt(s.Voxa, request, event.Failed)
	s.pane().Shows("❯\u00a0think for ever")
	s.Ask("next")
	wantPrompts(s.Voxa, "think for ever", "next")
}

func TestVimMode(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	h.WriteJSON(".claude/settings.json", args{"editorMode": "vim", "permissions": args{"defaultMode": "default"}})
	s := sceneIn(h)
	s.pane().Shows("INSERT")
	hold(s.Voxa, "think\nfor ever")
	s.Call("stop_claude", nil) // leaves the box in normal mode, where its cursor stands before the last letter
	s.pane().Shows("❯\u00a0think")
	s.Ask("dd is no command here")
	wantPrompts(s.Voxa, "think\nfor ever", "dd is no command here")

	s.Run("git", "-C", s.dir, "init", "-q")
	s.Write(filepath.Join(s.dir, "a.txt"), "a")
	s.Answer(s.Call("git_commit", args{"message": "Add a"}).Get("card").Str, event.Yes)
	voxatest.Eventually(t, "the commit is made", func() bool { return s.Run("git", "-C", s.dir, "log", "--all", "--format=%s") == "Add a" })
}

func TestARequestThatClaudeRewritesCountsAsDelivered(t *testing.T) {
	s := newScene(t)
	s.Tmux("voxa", "resize-window", "-t", s.pane().ID, "-y", "9") // so short that lines count as pasted content
	for i, text := range []string{`a <pasted_content id="1e5d"> or ＜pasted_content＞ last`, "first\nsecond\nthird\nlast", "ultraplan at last", "a \u3164 last"} {
		s.Ask(text)
		if got := s.Model.Prompts(); len(got) != i+1 || !strings.Contains(got[i], "last") {
			t.Fatalf("the model got %q", got)
		}
	}
}

func TestTheAgentsViewAndMenusTakeNoText(t *testing.T) {
	s := newScene(t)
	s.Ask("hello")
	becomes(s.Voxa, event.Finished)
	s.pane().Type("/rewind ")
	s.pane().Shows("/rewind")
	s.pane().Type("\r")
	s.pane().Shows("Restore the code")
	if _, err := s.Try("send_to_claude", args{"text": "into the menu"}); err == nil {
		t.Fatal("a request was accepted over a menu")
	}
	s.Call("stop_claude", nil)
	s.Ask("after the menu")
	wantPrompts(s.Voxa, "hello", "after the menu")
}

func TestBackgroundWork(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	h.WriteJSON(".claude/settings.json", args{"permissions": args{"defaultMode": "default", "allow": []string{"Bash(sleep *)"}}})
	s := sceneIn(h)
	release := make(chan struct{})
	s.Model.On("the side job", voxatest.Step{Text: "Side done.", Before: release})
	s.Model.On("delegate", voxatest.Use("Agent", args{"description": "side", "prompt": "the side job", "subagent_type": "general-purpose"}), voxatest.Say("Started."))
	s.Model.On("<task-notification>", voxatest.Say("All done."))
	request := s.Send("delegate")
	queued := s.Call("queue_task", args{"text": "afterwards"}).Get("request").Str
	if !told(s.Voxa, "Started.").Interim || s.Call("get_claude_status", nil).Get("status").Str != "working" {
		t.Fatal("a turn that left a subagent running counted as the end")
	}
	close(release)
	if last := told(s.Voxa, "All done."); last.Interim || last.Request != request {
		t.Fatalf("the last result is %+v", last)
	}
	receipt(s.Voxa, queued, event.Done)

	s.Model.On("serve", voxatest.Use("Bash", args{"command": "sleep 600", "run_in_background": true}), voxatest.Say("Serving."))
	s.Send("serve")
	if told(s.Voxa, "Serving.").Interim {
		t.Fatal("a background shell kept the task open")
	}
	s.Ask("free beside it")
}

func TestStartedFromFinder(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	// Behind a shim that stays its parent, as version managers have it.
	shim := ".nvm/versions/node/v20.1.0/bin/claude-shim"
	h.Write(shim, "#!/bin/sh\n"+h.Path("bin", "claude")+` "$@"`+"\nexit\n")
	voxatest.Must(t, os.Chmod(h.Path(shim), 0o755))
	h.Env = h.Env.Without(func(name string) bool { return name == "LANG" || name == "TERM" }).
		With("PATH=/usr/bin:/bin", "VOXA_CLAUDE=claude-shim", "VOXA_TMUX="+h.Path("bin", "tmux"), "GEMINI_API_KEY=secret", "VOXA_GEMINI_URL=ws://127.0.0.1:1")
	v := h.Start()
	dir := v.Project("my proj_v1.2 #{x}; مجلد")
	voxatest.Must(t, os.Symlink(dir, v.Path("link")))
	if started := v.Call("start_claude_session", args{"path": v.Path("link")}); started.Get("cwd").Str != dir || !strings.Contains(started.Get("attach").Str, "-L voxa attach") {
		t.Fatalf("started %s", started)
	}
	v.Model.On("héllo", voxatest.Step{Text: "Un instant.", Tool: "Bash", Input: args{"command": "touch é"}}, voxatest.Say("Voilà ✓"))
	v.Send("héllo مرحبا")
	v.Answer(openCard(v, "touch é").ID, event.Yes)
	told(v, "Voilà ✓")
	wantPrompts(v, "héllo مرحبا")

	claude, _ := proc.Get(claudePID(h))
	if env := strings.Join(claude.Env(), "\n"); strings.Contains(env, "secret") || strings.Contains(env, "VOXA_GEMINI") || !exists(filepath.Join(dir, "é")) {
		t.Fatalf("Claude's environment is\n%s", env)
	}
	// The first message has two records, each with the whole usage.
	voxatest.Eventually(t, "both messages are counted, once each", func() bool {
		cost := v.Call("get_cost", nil)
		return cost.Get("output_tokens").Int() == 2*voxatest.OutputTokens && cost.Get("usd").Num > 0 && cost.Get("estimated").Bool()
	})
	if read := v.Call("read_session", args{"search": "HÉLLO"}); read.Get("messages.0.text").Str != "héllo مرحبا" {
		t.Fatalf("the search gave %s", read)
	}
}
