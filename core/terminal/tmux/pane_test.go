package tmux_test

import (
	"errors"
	"testing"

	"voxa/core/terminal"
	"voxa/core/terminal/tmux"
	"voxa/core/voxatest"
)

func launch(h *voxatest.Home, script string) terminal.Terminal {
	pane, _, err := tmux.New(h.Config()).Launch(h.T.Context(), terminal.Launch{Name: script, Dir: h.Dir, Argv: []string{"sh", "-c", script}, Env: h.Env})
	voxatest.Must(h.T, err)
	return pane
}

func TestAKilledProgramLeavesNoDeadPane(t *testing.T) {
	h := voxatest.NewHome(t)
	launch(h, "cat")
	launch(h, "kill -9 $$")
	voxatest.Eventually(t, "only the living pane is left", func() bool { return h.Tmux("voxa", "list-panes", "-a", "-F", "#{pane_dead}") == "0" })
}

func TestTypingIntoADeadPaneSparesTheOtherSessions(t *testing.T) {
	h := voxatest.NewHome(t)
	living, dead := launch(h, "cat"), launch(h, "exit 1")
	voxatest.Eventually(t, "the pane is dead", func() bool { return h.Tmux("voxa", "list-panes", "-a", "-F", "#{pane_dead}") == "0\n1" })

	exited := errors.New("it has exited")
	if err := dead.Submit(t.Context(), []string{"one\n", "two"}, func() error { return exited }); !errors.Is(err, exited) {
		t.Errorf("submitting gave %v", err)
	}
	voxatest.Must(t, dead.Press(t.Context(), terminal.Enter))
	_, err := living.Screen(t.Context())
	voxatest.Must(t, err)
	if kept := h.Tmux("voxa", "list-buffers"); kept != "" {
		t.Errorf("the text stays in tmux: %s", kept)
	}
}
