package menu_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"voxa/Resources/icons"
	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/menu"
	"voxa/core/voxatest/mactest"
)

func command(id, text string) event.Card {
	return event.Card{ID: id, Name: "api", Title: "Run it?", Detail: text, Options: card.YesNo("Yes", "No")}
}

func draw(t *testing.T, menus ...menu.Menu) string {
	tray := &mactest.Tray{T: t}
	view := menu.View{Tray: tray}
	for _, m := range menus {
		view.Show(m)
	}
	return tray.String()
}

func TestMenu(t *testing.T) {
	got, _, _ := strings.Cut(draw(t, menu.Build(menu.Inputs{
		Cards: []event.Card{command("a", "npm test"), command("b", "echo one\necho \u202etwo")},
		Sessions: []event.Session{
			{Name: "api", Status: event.Waiting, Active: true, Step: "Running npm test", Queued: 2, Watch: []string{"tmux"}},
			{Name: "web", Status: event.Idle, Dir: "/code/web"},
		},
		Terminals:          []menu.Terminal{{Name: "docs", App: "iTerm2", Status: event.Idle}, {Name: "api", Session: "s"}},
		TailscaleInstalled: true,
	})), "Permissions")
	want := `(2 waiting for you)
api: Run it? > (npm test)
api: Run it? > Yes
api: Run it? > No
api: Run it? > Show in Full…
api: Run it? > (echo one echo two)
api: Run it? > No
api: Run it? > Show in Full…
(---)
✓ api — waiting, 2 queued > (Running npm test)
✓ api — waiting, 2 queued > Open in Terminal
✓ api — waiting, 2 queued > (Make Active)
✓ api — waiting, 2 queued > Stop
web — idle > (/code/web)
web — idle > (Open in Terminal)
web — idle > Make Active
web — idle > (Stop)
Attach to a Terminal > docs — idle in iTerm2
(---)
Pair a Phone…
Open Dashboard
Reach from Anywhere with Tailscale
(---)
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestIcons(t *testing.T) {
	working := []event.Session{{Status: event.Working}}
	for want, state := range map[menu.Icon]event.State{
		menu.Idle: {}, menu.Working: {Sessions: working}, menu.OnCall: {Sessions: working, OnCall: true},
		menu.NeedsYou: {OnCall: true, Cards: []event.Card{{}}},
	} {
		if got := menu.Build(menu.Inputs{State: state}).Icon; got != want || len(icons.Menu(string(got))) == 0 {
			t.Errorf("%+v shows %s, or that has no image", state, got)
		}
	}
}

func TestReusedRowsShowWhatNewOnesWould(t *testing.T) {
	menus := rapid.Custom(func(t *rapid.T) menu.Menu {
		var in menu.Inputs
		for i := range rapid.IntRange(0, 8).Draw(t, "cards") {
			in.Cards = append(in.Cards, command(fmt.Sprint(i), rapid.SampledFrom([]string{"", "ls", "a\nb"}).Draw(t, "detail")))
		}
		for i := range rapid.IntRange(0, 11).Draw(t, "sessions") {
			in.Sessions = append(in.Sessions, event.Session{Name: fmt.Sprint("session", i), Active: i == 1})
		}
		for i := range rapid.IntRange(0, 35).Draw(t, "jobs") {
			in.Jobs = append(in.Jobs, event.Job{Title: fmt.Sprint(i), Status: []string{"running", "killed"}[i%2]})
		}
		return menu.Build(in)
	})
	for seed := range 40 {
		history := rapid.SliceOfN(menus, 2, 4).Example(seed)
		if diff := cmp.Diff(draw(t, history[len(history)-1]), draw(t, history...)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

func TestClickOnARowThatChangedApprovesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var done menu.Action
		tray := &mactest.Tray{T: t}
		view := menu.View{Tray: tray, Do: func(action menu.Action) { done = action }}
		show := func(cards ...event.Card) { view.Show(menu.Build(menu.Inputs{Cards: cards})) }
		click := func(want menu.Action) {
			t.Helper()
			if tray.Click("> Yes"); done != want {
				t.Fatalf("the click did %+v instead of %+v", done, want)
			}
		}
		show(command("a", "ls"))
		click(menu.Action{Verb: menu.Answer, ID: "a", Value: event.Yes})
		show(command("b", "pwd"))
		click(menu.Action{Verb: menu.ShowCard, ID: "b"})

		time.Sleep(time.Minute)
		view.Opened()
		click(menu.Action{Verb: menu.Answer, ID: "b", Value: event.Yes})
		time.Sleep(time.Second)
		show()
		show(command("c", "date"))
		time.Sleep(time.Minute)
		click(menu.Action{Verb: menu.ShowCard, ID: "c"})
	})
}
