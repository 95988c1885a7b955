package alert

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"voxa/core/event"
)

func open(bus *event.Bus, c event.Card) {
	bus.Publish(event.Event{Type: event.TypeCard, Card: &c})
}

func closeCard(bus *event.Bus, id string) {
	bus.Publish(event.Event{Type: event.TypeCardClosed, Card: &event.Card{ID: id}})
}

func finish(bus *event.Bus, r event.Result) {
	bus.Publish(event.Event{Type: event.TypeResult, Result: &r})
}

// watching starts Watch, and returns a check of the ids alerted since the last check. A withdrawal is "-id".
func watching(t *testing.T, bus *event.Bus, each func()) (expect func(ids ...string)) {
	var got []string
	go Watch(t.Context(), bus, func(a Alert) {
		each()
		if a.Withdrawn {
			a.ID = "-" + a.ID
		}
		got = append(got, a.ID)
	})
	synctest.Wait()
	return func(ids ...string) {
		t.Helper()
		synctest.Wait()
		if !slices.Equal(got, ids) {
			t.Errorf("alerts %q; want %q", got, ids)
		}
		got = nil
	}
}

func TestOneAlertForEachEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var bus event.Bus
		expect := watching(t, &bus, func() {})
		for _, id := range []string{"r1", "r2", "r3"} {
			finish(&bus, event.Result{ID: id, Interim: true})
		}
		expect()
		for _, id := range []string{"r3", "r3", "r4"} {
			finish(&bus, event.Result{ID: id, Text: "the same words"})
		}
		expect("r3", "r4")
		open(&bus, event.Card{ID: "c1"})
		open(&bus, event.Card{ID: "c1", Problem: "the answer did not take effect"})
		closeCard(&bus, "c1")
		expect("c1", "-c1")
	})
}

func TestNoBurstAfterARestartOrASleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var bus event.Bus
		open(&bus, event.Card{ID: "in the snapshot", At: time.Now()})
		finish(&bus, event.Result{ID: "r1", At: time.Now()})
		expect := watching(t, &bus, func() {})
		open(&bus, event.Card{ID: "restored", At: time.Now().Add(-10 * time.Second)})
		finish(&bus, event.Result{ID: "r1", At: time.Now()})
		expect()

		beforeSleep := time.Now()
		time.Sleep(2 * time.Hour)
		finish(&bus, event.Result{ID: "late", At: beforeSleep})
		finish(&bus, event.Result{ID: "new", At: time.Now()})
		expect("new")
	})
}

func TestALagLosesAndRepeatsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var bus event.Bus
		stalled := make(chan struct{})
		expect := watching(t, &bus, func() { <-stalled })
		open(&bus, event.Card{ID: "c1"})
		finish(&bus, event.Result{ID: "r1"})
		for range event.Backlog + 1 {
			bus.Notice("noise")
		}
		closeCard(&bus, "c1")
		finish(&bus, event.Result{ID: "r2"})
		open(&bus, event.Card{ID: "c2"})
		close(stalled)
		expect("c1", "r1", "-c1", "r2", "c2")
	})
}

func TestTextIsPlainAndMasked(t *testing.T) {
	a := resultAlert(event.Result{Name: "shop", Failed: true, Text: "## \x1b[31mTwo\x1b[0m failed\n\n- see [the log](http://x.test) and `a_b`\n- **DB_PASSWORD**=hunter22\n\n```\n<b>1</b>\n```"})
	if want := "Two failed see the log and a_b DB_PASSWORD=[hidden] <b>1</b>"; a.Title != "shop failed" || a.Body != want {
		t.Errorf("%q: %q", a.Title, a.Body)
	}
}

func TestButtonsOnlyForWhatIsSafeAndShownWhole(t *testing.T) {
	command := func(text, danger string) event.Card {
		return event.Card{Kind: event.CardPermission, Title: "Run a command?", Format: event.FormatCommand, Detail: text, Danger: danger}
	}
	if a := cardAlert(command("ls *.go *.md", "")); !a.Actions || a.Body != "Run a command?\nls *.go *.md" {
		t.Errorf("%+v", a)
	}
	for _, c := range []event.Card{
		command("rm -rf src", "deletes src"), command("echo "+strings.Repeat("a ", maxBody)+"; make install", ""), command("ls \u202egnp.exe", ""),
		{Kind: event.CardQuestion}, {Kind: event.CardPlan}, {Kind: event.CardRequest}, {Kind: event.CardDialog}, {Kind: event.CardPairing},
	} {
		if cardAlert(c).Actions {
			t.Errorf("buttons for %+v", c)
		}
	}
}

func TestAnyTextFitsAPush(t *testing.T) {
	const room = 4096 - 86 - 16 - 1 // less the header, the tag and the padding mark
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(rapid.OneOf(rapid.String(), rapid.Just("<"), rapid.Just("\xff😀")).Draw(t, "text"), 500)
		c := event.Card{ID: event.NewID("c"), Session: event.NewID("s"), Name: text, Title: text, Detail: text, Danger: text}
		for _, a := range []Alert{cardAlert(c), resultAlert(event.Result{Name: text, Text: text})} {
			message, err := payload(a, strings.Repeat("x", maxOrigin), OpenCards{At: time.Now().UnixMilli(), Open: slices.Repeat([]string{c.ID}, maxListed)})
			if err != nil || len(message) > room || !utf8.ValidString(a.Body) {
				t.Fatalf("%d bytes, %v", len(message), err)
			}
		}
	})
}
