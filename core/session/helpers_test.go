package session_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"voxa/core/claude"
	"voxa/core/event"
	"voxa/core/voxatest"
)

type args = voxatest.Args

// scene is a daemon with one managed session.
type scene struct {
	*voxatest.Voxa
	id, dir string
}

func newScene(t *testing.T, env ...string) scene {
	t.Helper()
	t.Parallel()
	h := voxatest.NewHome(t)
	h.Setenv(env...)
	return sceneIn(h)
}

func sceneIn(h *voxatest.Home) scene {
	h.T.Helper()
	s := scene{Voxa: h.Start()}
	s.id, s.dir = s.Open("app")
	return s
}

func (s scene) pane() voxatest.Pane { return s.Pane(s.id) }

func (s scene) has(name string) bool { return exists(filepath.Join(s.dir, name)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// restart kills the daemon, does something while it is down, and starts another.
func (s *scene) restart(meanwhile func()) {
	s.T.Helper()
	s.Kill()
	meanwhile()
	s.Voxa = s.Start()
}

// hold sends a request whose reply waits for the returned function.
func hold(v *voxatest.Voxa, text string, then ...voxatest.Step) (request string, release func()) {
	v.T.Helper()
	gate := make(chan struct{})
	steps := append(then, voxatest.Say("Finished: "+text)) //nolint:gocritic // a variadic slice is ours
	steps[0].Before = gate
	v.Model.On(text, steps...)
	request = v.Send(text)
	voxatest.Eventually(v.T, "the model has the request", func() bool { return slices.Contains(v.Model.Prompts(), text) })
	return request, func() { close(gate) }
}

func receipt(v *voxatest.Voxa, request string, state event.Receipt) (found event.Request) {
	v.T.Helper()
	voxatest.Eventually(v.T, "the request is "+string(state), func() bool {
		return slices.ContainsFunc(v.Events.State().Requests, func(r event.Request) bool {
			found = r
			return r.ID == request && r.State == state
		})
	})
	return found
}

// told waits for a result that holds text, in the snapshot or after it.
func told(v *voxatest.Voxa, text string) (found event.Result) {
	v.T.Helper()
	voxatest.Eventually(v.T, "a result says "+text, func() bool {
		return slices.ContainsFunc(v.Events.State().Results, func(r event.Result) bool {
			found = r
			return strings.Contains(r.Text, text)
		})
	})
	return found
}

// openCard waits for an open card that mentions text.
func openCard(v *voxatest.Voxa, text string) (found event.Card) {
	v.T.Helper()
	voxatest.Eventually(v.T, "a card mentions "+text, func() bool {
		return slices.ContainsFunc(v.Events.State().Cards, func(c event.Card) bool {
			found = c
			return strings.Contains(c.Title+c.Detail, text)
		})
	})
	return found
}

func becomes(v *voxatest.Voxa, status event.Status) {
	v.T.Helper()
	voxatest.Eventually(v.T, "the session is "+string(status), func() bool {
		return v.Call("get_claude_status", nil).Get("status").Str == string(status)
	})
}

func wantPrompts(v *voxatest.Voxa, want ...string) {
	v.T.Helper()
	if got := v.Model.Prompts(); !slices.Equal(got, want) {
		v.T.Fatalf("the model got %.300q, want %.300q", got, want)
	}
}

func optionIDs(c event.Card) (ids []string) {
	for _, option := range c.Options {
		ids = append(ids, option.ID)
	}
	return ids
}

func claudePID(h *voxatest.Home) int {
	h.T.Helper()
	for _, p := range h.Processes() {
		if p.Name == "claude" {
			return p.PID
		}
	}
	h.T.Fatal("no Claude is running")
	return 0
}

// claudeSince sets apart what an older release, under `make test-latest`, is known to lack.
func claudeSince(v *voxatest.Voxa, release string) bool {
	return claude.ParseVersion(v.Run(v.Path("bin", "claude"), "--version")).AtLeast(claude.ParseVersion(release))
}
