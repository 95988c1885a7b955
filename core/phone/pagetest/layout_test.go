package pagetest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/voxatest/browsertest"
)

// showing is true when the first line of an element is on the screen with nothing over it.
const showing = `[document.querySelector(%q)].every((part) => {
	const box = part.getBoundingClientRect();
	return part.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 16));
})`

// clearOfEdges is true when every fixed control keeps out of the notch and the home bar.
const clearOfEdges = `[...document.querySelectorAll(".top button, .tabs .icon, #talk, .callbar, .composer")].filter((part) => part.checkVisibility()).every((part) => {
	const box = part.getBoundingClientRect();
	return box.top >= %d && box.left >= %[2]d && box.right <= innerWidth - %[2]d && box.bottom <= innerHeight - %d;
})`

// The worst case for room: long names, two cards, a long command, a call and a long draft.
func TestCrampedScreens(t *testing.T) {
	s := newStage(t)
	browsertest.Call(s.Page, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	const name = "customer-portal-frontend-migration-second-attempt"
	s.status(event.Session{ID: "s", Name: name, Status: event.Waiting, Active: true})
	s.raise(event.Card{
		Name: name, Kind: event.CardPermission, Title: "Run this command?", Format: event.FormatCommand, Detail: strings.Repeat("npm run build && ", 12) + "ls",
		Options: append(card.YesNo("Approve", "Decline"), event.Option{ID: "always", Label: "Always allow npm run build in " + name}),
	})
	s.permission("second")
	s.Tap("Talk")
	s.write("Message", strings.Repeat("line\n", 6))
	s.Tap("Do something else…")

	for _, phone := range []struct {
		name                                           string
		width, height, withKeyboard, top, side, bottom int64
	}{
		{"small", 320, 568, 300, 20, 0, 0},
		{"notched", 390, 844, 480, 59, 0, 34},
		{"sideways", 844, 390, 180, 0, 59, 21},
	} {
		browsertest.Call(s.Page, emulation.SetSafeAreaInsetsOverride, emulation.SetSafeAreaInsetsOverrideParams{
			Insets: &emulation.SafeAreaInsets{Top: &phone.top, Left: &phone.side, Right: &phone.side, Bottom: &phone.bottom},
		})
		resize := func(height int64) {
			s.Resize(phone.width, height)
			s.Until(fmt.Sprintf(`innerHeight === %d && (await new Promise(requestAnimationFrame)) && Boolean(document.querySelector(".typing")) === %t`, height, height != phone.height))
		}
		resize(phone.height)
		s.Run(`document.activeElement.blur(); document.querySelector(".card").scrollTop = 0`)
		s.Until(fmt.Sprintf(showing, ".card .command"))
		s.Until(fmt.Sprintf(clearOfEdges, phone.top, phone.side, phone.bottom))
		s.Shot(phone.name)
		s.Find("Approve")
		for i, field := range []string{".card input", "textarea"} {
			// On its side, the text box gives way to a card unless it is in use.
			s.Resize(browsertest.PhoneWidth, browsertest.PhoneHeight)
			s.Run(fmt.Sprintf("await new Promise(requestAnimationFrame); document.querySelector(%q).focus()", field))
			resize(phone.height)
			resize(phone.withKeyboard)
			s.Until(fmt.Sprintf(showing, field))
			s.Shot(fmt.Sprint(phone.name, "-keyboard-", i))
			resize(phone.height)
		}
	}

	// One press is enough with the keyboard up. Tap would try again, so it is not used.
	s.Resize(browsertest.PhoneWidth, browsertest.PhoneHeight)
	s.write("What should Claude do instead?", "build it once")
	s.Resize(browsertest.PhoneWidth, 480)
	s.Until(`document.querySelector(".typing")`)
	s.Do(chromedp.MouseClickXY(s.Find("Send")))
	s.Until(`document.querySelector(".card h2").textContent === "Run second?"`)
}
