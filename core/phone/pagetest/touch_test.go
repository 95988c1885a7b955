package pagetest_test

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"voxa/core/card"
	"voxa/core/daemon"
	"voxa/core/event"
	"voxa/core/voxatest"
	"voxa/core/voxatest/browsertest"
)

// stage is a page on a daemon in this process, so that a test can raise any card or event without Claude.
type stage struct {
	*browsertest.Page
	d *daemon.Daemon
	// answers gets each card's id and chosen option. A screenshot is taken once shutter has a value.
	answers chan string
	shutter chan struct{}
}

func newStage(t *testing.T) stage {
	home := voxatest.NewHome(t)
	s := stage{answers: make(chan string, 10), shutter: make(chan struct{}, 1)}
	var err error
	s.d, err = daemon.Start(home.Config(), daemon.Platform{Screenshot: func(ctx context.Context) ([]byte, error) {
		select {
		case <-s.shutter:
		case <-ctx.Done():
		}
		var picture bytes.Buffer
		err := jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 640, 400)), nil)
		return picture.Bytes(), err
	}})
	voxatest.Must(t, err)
	t.Cleanup(func() { voxatest.Must(t, s.d.Close()) })
	s.Page = browsertest.Open(t, browsertest.Options{Script: devices})
	s.PairLocally(home.Connect())
	return s
}

func (s stage) raise(c event.Card) string {
	return s.d.Cards.Open(c, func(_ context.Context, a card.Answer, _ card.Person) (string, error) {
		s.answers <- c.ID + " " + a.Options[0]
		return "", nil
	}).ID
}

func (s stage) permission(id string) string {
	return s.raise(event.Card{ID: id, Kind: event.CardPermission, Title: "Run " + id + "?", Options: card.YesNo("Approve", "Decline")})
}

func (s stage) write(label, text string) {
	s.T.Helper()
	s.Tap(label)
	browsertest.Call(s.Page, input.InsertText, input.InsertTextParams{Text: text})
}

func (s stage) status(session event.Session) {
	s.d.Events.Publish(event.Event{Type: event.TypeStatus, Info: &session})
}

// Things change on the laptop while the person is in the middle of something.
func TestChangesUnderTheThumb(t *testing.T) {
	t.Parallel() // it mostly waits on the page's timers
	s := newStage(t)

	// Even the first card ignores a tap that was on its way to something else.
	s.Run(`new MutationObserver(() => { window.guarded ??= document.querySelector(".card fieldset")?.disabled }).observe(document.body, { childList: true, subtree: true })`)
	first := s.permission("first")
	s.Until("window.guarded")

	// Words on a card outlive it.
	s.Tap("Do something else…")
	s.write("What should Claude do instead?", "use the staging database")
	s.d.Cards.Withdraw(first, "answered at the keyboard")
	s.Until(`document.querySelector("textarea").value === "use the staging database"`)
	s.Run(`const box = document.querySelector("textarea"); box.value = ""; box.dispatchEvent(new Event("input"))`)

	// A yes that was begun for one card does not approve the next.
	second := s.permission("second")
	s.See("Run second?")
	s.write("Message", "yes")
	s.d.Cards.Withdraw(second, "answered at the keyboard")
	third := s.permission("third")
	s.See("Run third?")
	s.Do(chromedp.KeyEvent("\r"))
	s.See("A new card came up")
	s.Tap("Do something else…")
	s.Enter("What should Claude do instead?", "ask me tomorrow")
	s.See("Declined")
	if answer, draft := <-s.answers, browsertest.Eval[string](s.Page, `document.querySelector("textarea").value`); answer != third+" no" || draft != "" {
		t.Fatalf("the answer was %q, and the draft is %q", answer, draft)
	}

	// The alert of a closed card says so.
	s.Run(`location.hash = "card=first"`)
	s.Toast("That card has closed")
	s.Run(`document.querySelector(".toast")?.remove()`)

	// A row is not rebuilt between a press and its release. Timers stand still, so that a slow machine is not a long press.
	s.status(event.Session{ID: "s", Name: "storefront", Status: event.Working, Active: true})
	s.Tap("Sessions")
	x, y := s.Find("Options for storefront")
	s.Run("window.timer = setTimeout; window.setTimeout = () => 0")
	s.Do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	s.status(event.Session{ID: "s", Name: "storefront", Status: event.Working, Active: true, Step: "Reading cart.js"})
	s.Until(`(await import("/app/state.js")).activeSession().step && (await new Promise(requestAnimationFrame))`)
	s.Run("window.setTimeout = timer")
	s.Do(chromedp.MouseEvent(chromedp.MouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	s.Tap("Close")

	// A slow reply neither closes a later sheet nor pulls the person off the screen that they went to.
	s.Tap("Take a screenshot")
	s.Tap("Terminal")
	s.Tap("Settings")
	s.Run("probe.toasts.length = 0")
	s.shutter <- struct{}{}
	s.Until(`probe.toasts.length && (await new Promise(requestAnimationFrame))`)
	s.Until(`document.querySelector("dialog[open]") && document.querySelector(".app").dataset.view === "terminal"`)
}
