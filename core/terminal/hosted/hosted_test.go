package hosted_test

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"voxa/core/event"
	"voxa/core/job/screen"
	"voxa/core/job/tty"
	"voxa/core/proc"
	"voxa/core/terminal/terminaltest"
	"voxa/core/voxatest"
)

// window is a person's terminal window, with a command running in it.
type window struct {
	t       testing.TB
	process *tty.Process
	mu      sync.Mutex
	screen  *screen.Screen
}

func open(t testing.TB, cmd *exec.Cmd) *window {
	t.Helper()
	w := &window{t: t, screen: screen.New(100, 40, true)}
	var err error
	w.process, err = tty.Start(cmd, tty.Size{Cols: 100, Rows: 40}, func(output []byte) []byte {
		w.mu.Lock()
		defer w.mu.Unlock()
		return w.screen.Write(output)
	})
	voxatest.Must(t, err)
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("a window:\n" + w.text())
		}
		w.process.Hangup()
	})
	return w
}

func attach(v *voxatest.Voxa, target ...string) *window {
	return open(v.T, v.Command(voxatest.Program(v.T, "voxa"), append([]string{"attach"}, target...)...))
}

func (w *window) text() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.screen.Text(false)
}

func (w *window) shows(text string) {
	w.t.Helper()
	voxatest.Eventually(w.t, "the window shows "+text, func() bool { return strings.Contains(w.text(), text) })
}

func (w *window) press(keys string) {
	w.t.Helper()
	_, err := w.process.Write(context.Background(), keys)
	voxatest.Must(w.t, err)
}

func (w *window) endsWith(text string) {
	w.t.Helper()
	voxatest.Eventually(w.t, "the window's command ends", w.process.Ended)
	if w.shows(text); w.process.Exit().Code != 0 || w.screen.FullScreen() {
		w.t.Fatalf("it ended with %+v, or left the screen taken", w.process.Exit())
	}
}

func withoutTmux(t *testing.T) *voxatest.Home {
	h := voxatest.NewHome(t)
	h.Setenv("VOXA_TMUX=no-such-tmux")
	return h
}

func TestTerminalSuite(t *testing.T) {
	t.Parallel()
	v := withoutTmux(t).Start()
	_, dir := v.Open("app")
	w := attach(v)
	w.shows("❯")
	terminaltest.Run(terminaltest.Session{Voxa: v, Dir: dir, Type: w.press, Screen: w.text})
	w.endsWith("The session has ended.")
}

func TestWindowsComeAndGoAndTheSessionResumes(t *testing.T) {
	t.Parallel()
	h := withoutTmux(t)
	v := h.Start()
	id, _ := v.Open("app")
	v.Ask("remember the heron")
	rule := func(cols int) func() bool {
		return func() bool {
			shown := v.Call("view_terminal", nil).Get("screen").Str
			return strings.Contains(shown, strings.Repeat("─", cols)) && !strings.Contains(shown, strings.Repeat("─", cols+1))
		}
	}
	if output, code := v.CLI("attach"); code != 1 || !strings.Contains(output, "not a terminal") {
		t.Fatalf("without a terminal: %s", output)
	}

	first := attach(v, "app")
	first.shows("You said: remember the heron")
	voxatest.Eventually(t, "Claude has the window's width", rule(100))
	voxatest.Must(t, first.process.Resize(tty.Size{Cols: 70, Rows: 30}))
	voxatest.Eventually(t, "Claude has the new width", rule(70))

	var watch []string
	for _, word := range v.Call("list_sessions", nil).Get("sessions.0.watch").Array() {
		watch = append(watch, word.Str)
	}
	second := open(t, v.Command(watch[0], watch[1:]...))
	first.endsWith("moved to another window")
	second.shows("You said: remember the heron")
	second.press("\x1c")
	second.endsWith("Detached.")
	voxatest.Eventually(t, "Claude has its own width again", rule(120))

	stuck := attach(v, id)
	stuck.shows("heron")
	voxatest.Must(t, syscall.Kill(stuck.process.PID, syscall.SIGSTOP))
	v.Ask("a frozen window holds nothing up")
	voxatest.Must(t, syscall.Kill(stuck.process.PID, syscall.SIGCONT))
	stuck.shows("You said: a frozen window")

	v.Stop()
	stuck.endsWith("")
	if slices.ContainsFunc(h.Processes(), func(p proc.Process) bool { return p.Name == "claude" }) {
		t.Fatal("Claude outlived the daemon")
	}
	v = h.Start()
	request := v.Call("queue_task", voxatest.Args{"text": "which bird?"}).Get("request").Str
	result := v.Events.Wait(event.TypeResult, func(e event.Event) bool { return e.Result.Request == request })
	if result.Session != id || !strings.Contains(v.Model.Last().Body, "remember the heron") {
		t.Fatalf("the conversation was not resumed in session %s", result.Session)
	}
}

func TestAClaudeThatFailsToStartIsQuoted(t *testing.T) {
	t.Parallel()
	h := withoutTmux(t)
	h.Write("broken", "#!/bin/sh\n[ \"$1\" = --version ] && exec claude --version\necho 'Invalid API key'; exit 1\n")
	h.Run("chmod", "+x", "broken")
	h.Setenv("VOXA_CLAUDE=" + h.Path("broken"))
	h.Start().Refused("new_session", voxatest.Args{"path": h.Project("app")}, "Invalid API key")
}

func TestAManagedSessionHasJobsAndCannotAttach(t *testing.T) {
	t.Parallel()
	v := voxatest.NewHome(t).Start()
	id, _ := v.Open("app")
	script := fmt.Sprintf("%q attach; sleep 600", voxatest.Program(t, "voxa"))
	v.Model.On("start it", voxatest.Use("mcp__voxcaster__pty_spawn", voxatest.Args{"command": "sh", "args": []string{"-c", script}, "title": "nosy"}))
	voxatest.Eventually(t, "Claude has connected to the server", func() bool {
		v.Ask("are the tools there?")
		return strings.Contains(v.Model.Last().Body, "pty_spawn")
	})
	v.Send("start it")
	v.Answer(v.Events.Card().ID, event.Yes) // the gate holds it first
	if job := v.Events.Wait(event.TypeJob).Job; job.Session != id {
		t.Fatalf("the job is %+v", job)
	}
	voxatest.Eventually(t, "the job is refused a window", func() bool {
		return slices.ContainsFunc(v.Call("read_job", voxatest.Args{"job": "nosy"}).Get("lines").Array(), func(line gjson.Result) bool {
			return strings.Contains(line.Str, "Claude cannot drive")
		})
	})

	// This one lives in tmux, so attaching becomes tmux's client.
	w := attach(v)
	w.shows("start it")
	w.press("\x02d")
	w.endsWith("detached")
}
