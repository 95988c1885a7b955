package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voxa/core/event"
	"voxa/core/voxatest"
)

func TestListAndAttach(t *testing.T) {
	t.Parallel()
	v := voxatest.NewHome(t).Start()
	v.Refused("attach_terminal", nil, "no Claude is open")
	api := v.OpenClaude("one", v.Project("api"))
	v.OpenClaude("two", v.Project("web"))
	api.Type("earlier words")
	api.Shows("earlier words")
	api.Type("\r")
	api.Shows("You said: earlier words")

	voxatest.Eventually(t, "both terminals are listed as idle", func() bool {
		list := v.Call("list_terminals", nil).Get("terminals")
		found := list.Get(`#(name=="api")`)
		return list.Get("#").Int() == 2 && found.Get("app").Str == "tmux" && found.Get("status").Str == "idle" &&
			found.Get("hint").Str == "You said: earlier words" && found.Get("cwd").Str == v.Path("code/api") && found.Get("age").Exists()
	})
	v.Refused("attach_terminal", nil, "several", "api", "web")
	voxatest.Eventually(t, "the transcript is written", func() bool { return v.Call("list_conversations", nil).Get("conversations.#").Int() == 1 })
	attached := v.Call("attach_terminal", args{"target": "the API one"})
	if !strings.Contains(attached.Get("recap").Str, "earlier words") || !strings.Contains(attached.Get("message").Str, "hooks") {
		t.Fatalf("attaching gave %s", attached)
	}
	v.Ask("right away")

	// With those hooks installed, a managed session still reports each step once.
	v.Open("managed")
	v.Model.On("look", voxatest.Bash("ls"))
	v.Ask("look")
	steps := 0
	for _, e := range v.Events.All(event.TypeOutput) {
		if e.Step {
			steps++
		}
	}
	if steps != 1 || len(v.Events.All(event.TypeResult)) != 2 {
		t.Fatalf("there were %d steps and %d results", steps, len(v.Events.All(event.TypeResult)))
	}
}

func TestInstalledHooksAreSilentAndHarmless(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	h.Install()
	before, _ := os.ReadFile(h.Path(".claude/settings.json"))
	h.Run(h.Path("bin/voxa"), "hooks", "install")
	pane := h.OpenClaude("mine", h.Project("app"))
	h.Model.On("look", voxatest.Bash("ls"), voxatest.Step{Then: func(turn voxatest.Turn) voxatest.Step { return voxatest.Say("Saw " + turn.Prompt) }})
	for _, prompt := range []string{"look with no daemon", "look with no program"} {
		pane.Type(prompt)
		pane.Shows(prompt)
		pane.Type("\r")
		pane.Shows("Saw " + prompt)
		_ = os.Remove(h.Path("bin/voxa-hook"))
	}
	h.Run(h.Path("bin/voxa"), "hooks", "remove")
	after, _ := os.ReadFile(h.Path(".claude/settings.json"))
	if screen := strings.ToLower(pane.Screen()); strings.Contains(screen, "error") || strings.Contains(screen, "failed") || string(after) != string(before) {
		t.Fatalf("the screen shows\n%s\nand the settings are\n%s", screen, after)
	}
}

func TestSessionsStayGatedWhenVoxaMoves(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	h.Write("code/own/src/main.go", "package main\n")
	h.Write("code/managed/src/main.go", "package main\n")
	h.WriteJSON(".claude/settings.json", args{"permissions": args{"defaultMode": "default", "allow": []string{"Bash"}}})
	h.Install()
	v := h.Start()
	v.OpenClaude("mine", h.Project("own"))
	v.Call("attach_terminal", nil)
	v.Open("managed")

	v.Kill()
	h.Installed = h.Path("moved")
	h.Run("sh", "-c", "mkdir moved && mv bin/voxa* moved")
	s := scene{Voxa: h.Start()}
	for _, name := range []string{"own", "managed"} {
		s.Model.On("tidy "+name, voxatest.Bash("rm -rf src"), voxatest.Say("Kept "+name))
		s.Call("send_to_claude", args{"text": "tidy " + name, "target": name})
		s.declineDanger("rm -rf src")
		told(s.Voxa, "Kept "+name)
	}
}

func TestSessionWithNoHooks(t *testing.T) {
	t.Parallel()
	v := voxatest.NewHome(t).Start()
	dir := v.Project("app")
	v.WriteJSON(filepath.Join(dir, ".claude/settings.json"), args{"disableAllHooks": true})
	pane := v.OpenClaude("mine", dir)
	v.Call("attach_terminal", nil)

	v.Model.On("make it", voxatest.Bash("touch made"), voxatest.Bash("touch refused"))
	request := v.Send("make it")
	pane.Shows("Do you want to proceed?")
	v.Answer(openCard(v, "touch made").ID, event.Yes)
	v.Answer(openCard(v, "touch refused").ID, event.No)
	receipt(v, request, event.Failed) // No in the dialog ends the turn
	if !exists(filepath.Join(dir, "made")) || exists(filepath.Join(dir, "refused")) {
		t.Fatal("the wrong commands ran")
	}

	request, _ = hold(v, "think for ever")
	v.Call("stop_claude", nil)
	receipt(v, request, event.Failed)
	v.Model.On("break", voxatest.Step{Status: 500})
	receipt(v, v.Send("break"), event.Failed)
	receipt(v, v.Send("plain"), event.Done)
	if results := v.Events.State().Results; len(results) != 2 || !results[0].Failed || results[1].Text != "You said: plain" {
		t.Fatalf("the results are %+v", results)
	}
}

func TestSessionWithNoRegistry(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	// Voxa looks in one folder, and Claude writes to another.
	h.Write("bin/elsewhere", "#!/bin/sh\nunset CLAUDE_CONFIG_DIR\nexec "+h.Path("bin/claude")+` "$@"`+"\n")
	voxatest.Must(t, os.Chmod(h.Path("bin/elsewhere"), 0o755))
	h.Setenv("CLAUDE_CONFIG_DIR="+h.Path("empty"), "VOXA_CLAUDE="+h.Path("bin/elsewhere"))
	s := sceneIn(h)
	s.Model.On("make it", voxatest.Bash("touch made"))
	s.Send("make it")
	s.Answer(openCard(s.Voxa, "touch made").ID, event.Yes)
	told(s.Voxa, "Done.")
	s.Send("next")
	told(s.Voxa, "You said: next")
	if report, _ := s.CLI("doctor"); !s.has("made") || !strings.Contains(report, "read from hooks and the screen") {
		t.Fatalf("the doctor says\n%s", report)
	}
}
