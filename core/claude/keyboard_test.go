package claude_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"voxa/core/claude"
	"voxa/core/proc"
	"voxa/core/terminal"
	"voxa/core/terminal/tmux"
	"voxa/core/voxatest"
)

// interrupted lets something happen between the paste and Enter.
type interrupted struct {
	terminal.Terminal
	between func()
}

func (i interrupted) Submit(ctx context.Context, pieces []string, check func() error) error {
	return i.Terminal.Submit(ctx, pieces, func() error {
		i.between()
		return check()
	})
}

func nothing() error { return nil }

// keyboardOf types into the one Claude of a home.
func keyboardOf(t *testing.T, h *voxatest.Home) claude.Keyboard {
	running, err := claude.RegistryIn(h.Path(".claude")).Discover(h.Dir)
	voxatest.Must(t, err)
	terminals, err := tmux.New(h.Config()).Find(t.Context(), []proc.Process{running[0].Process})
	voxatest.Must(t, err)
	return claude.Keyboard{Terminal: terminals[running[0].PID], Safe: nothing}
}

func TestNoEnterReachesABoxInShellMode(t *testing.T) {
	h := voxatest.NewHome(t)
	pane := h.OpenClaude("mine", h.Project("app"))
	keyboard := keyboardOf(t, h)
	keyboard.Terminal = interrupted{keyboard.Terminal, func() {
		pane.Shows("touch ran")
		pane.Type("\x01")                  // to the start of the line
		time.Sleep(500 * time.Millisecond) // keys that arrive together count as a paste
		pane.Type("!")
		pane.Shows("shell mode")
	}}
	if _, err := keyboard.Submit(t.Context(), "touch ran", "", nothing); err == nil || !strings.Contains(err.Error(), "shell mode") {
		t.Fatalf("submitting gave %v", err)
	}
	voxatest.Eventually(t, "the request is erased", func() bool { return !strings.Contains(pane.Screen(), "touch ran") })
}

func TestNoEnterReachesADialogThatOpensAfterThePaste(t *testing.T) {
	h := voxatest.NewHome(t)
	dir := h.Project("app")
	pane := h.OpenClaude("mine", dir)
	release := make(chan struct{})
	step := voxatest.Bash("touch unapproved")
	step.Before = release
	h.Model.On("make it", step)

	keyboard := keyboardOf(t, h)
	_, err := keyboard.Submit(t.Context(), "make it", "", nothing)
	voxatest.Must(t, err)
	voxatest.Eventually(t, "the model has the request", func() bool { return len(h.Model.Prompts()) == 1 })

	keyboard.Terminal = interrupted{keyboard.Terminal, func() {
		close(release)
		pane.Shows("Do you want to proceed?")
	}}
	if _, err := keyboard.Submit(t.Context(), "no, do not\ndo that", "", nothing); !errors.Is(err, claude.ErrDialog) {
		t.Fatalf("submitting gave %v", err)
	}
	pane.Shows("❯ 1. Yes")
	if _, err := os.Stat(filepath.Join(dir, "unapproved")); err == nil || strings.Contains(pane.Screen(), "do that") || len(h.Model.Turns()) != 1 {
		t.Fatalf("the dialog or the box was disturbed:\n%s", pane.Screen())
	}
}
