package session_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"voxa/core/event"
	"voxa/core/voxatest"
)

func TestRestartTellsWhatWasMissedAndGoesOn(t *testing.T) {
	s := newScene(t)
	s.Ask("before")
	request, release := hold(s.Voxa, "across the crash")
	s.Call("queue_task", args{"text": "one"})
	last := s.Call("queue_task", args{"text": "two"}).Get("request").Str
	pane := s.pane()
	s.restart(func() {
		release()
		pane.Shows("Finished: across the crash")
	})
	if missed := told(s.Voxa, "Finished: across the crash"); missed.Request != request || missed.Session != s.id {
		t.Fatalf("the missed result is %+v", missed)
	}
	receipt(s.Voxa, last, event.Done)

	request, release = hold(s.Voxa, "still running")
	s.restart(func() {})
	becomes(s.Voxa, event.Working)
	release()
	receipt(s.Voxa, request, event.Done)
	s.restart(func() {})
	becomes(s.Voxa, event.Finished)
	s.Ask("at last")
	wantPrompts(s.Voxa, "before", "across the crash", "one", "two", "still running", "at last")
	if results := s.Events.State().Results; len(results) != 6 {
		t.Fatalf("%d results were told: %+v", len(results), results)
	}
}

func TestCardsComeBackAfterARestart(t *testing.T) {
	s := newScene(t)
	s.Model.On("two files", voxatest.Bash("touch first"), voxatest.Bash("touch second"))
	s.Send("two files")
	prompt := openCard(s.Voxa, "touch first")
	closing := s.Call("close_terminal", nil).Get("card").Str
	s.restart(func() {})
	if again := openCard(s.Voxa, "touch first"); again.ID != prompt.ID || openCard(s.Voxa, "Close app?").ID != closing {
		t.Fatalf("the card came back as %+v", again)
	}

	// Answered at the keyboard while Voxa is down, and followed by another prompt.
	pane := s.pane()
	s.restart(func() {
		pane.Shows("Do you want to proceed?")
		time.Sleep(time.Second) // a new dialog ignores keys
		pane.Type("\r")
		pane.Shows("touch second")
	})
	second := openCard(s.Voxa, "touch second")
	if _, err := s.TryAnswer(prompt.ID, event.Yes); err == nil || s.has("second") {
		t.Fatal("the old card still worked")
	}
	s.Answer(second.ID, event.Yes)
	told(s.Voxa, "Done.")
	s.Answer(closing, event.Yes)
	s.Events.Wait(event.TypeSessionClosed)
}

func TestAKilledClaudeFailsItsRequests(t *testing.T) {
	s := newScene(t)
	request, _ := hold(s.Voxa, "doomed")
	queued := s.Call("queue_task", args{"text": "never started"}).Get("request").Str
	voxatest.Must(t, syscall.Kill(claudePID(s.Home), syscall.SIGKILL))
	receipt(s.Voxa, request, event.Failed)
	if r := receipt(s.Voxa, queued, event.Failed); r.Text != "never started" || r.Reached || !told(s.Voxa, "Claude has exited").Failed {
		t.Fatalf("the queued task's receipt is %+v", r)
	}
	s.Events.Wait(event.TypeSessionClosed)
	voxatest.Eventually(t, "its pane is closed", func() bool { return s.Command(s.Path("bin/tmux"), "-L", "voxa", "has-session").Run() != nil })
}

func TestSessionsThatEndWithTheDaemonAreResumed(t *testing.T) {
	for name, setting := range map[string]string{"drive": "VOXA_MODE=drive", "no tmux": "VOXA_TMUX=no-such-tmux"} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, setting)
			s.Ask("the word is quince")
			request, _ := hold(s.Voxa, "cut short")
			queued := s.Call("queue_task", args{"text": "waiting"}).Get("request").Str
			s.Stop()
			s.Voxa = s.Start()
			receipt(s.Voxa, request, event.Failed)
			s.Call("resume_queue", nil)
			receipt(s.Voxa, queued, event.Done)

			s.restart(func() {})
			s.Send("after a crash")
			if told(s.Voxa, "after a crash").Session != s.id || !strings.Contains(s.Model.Last().Body, "quince") {
				t.Fatal("the conversation was not resumed")
			}
			wantPrompts(s.Voxa, "the word is quince", "cut short", "waiting", "after a crash")
		})
	}
}
