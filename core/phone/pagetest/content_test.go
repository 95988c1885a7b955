package pagetest_test

import (
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/serviceworker"

	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/voxatest"
	"voxa/core/voxatest/browsertest"
	"voxa/core/voxatest/phonetest"
	"voxa/core/voxatest/pushtest"
)

const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`

func TestWhatOthersWroteStaysText(t *testing.T) {
	p := newStage(t)
	d := p.d
	plan := p.raise(event.Card{
		ID: "plan", Kind: event.CardPlan, Name: "storefront", Title: "Go ahead with this plan?", Format: event.FormatMarkdown, Options: card.YesNo("Approve", "Keep planning"),
		Detail: "## Add a checkout page\n\n1. Add `/checkout`, with the cart's total\n2. Take cards and invoices\n\n| File | Change |\n|---|---|\n| `cart.js` | export the total |\n" + strings.Repeat("| `page.js` | new |\n", 12),
	})
	p.Until(`document.querySelector(".card table")`)
	p.Find("Approve")
	p.Shot("card-plan")

	// A tap that was meant for one card does not land on the next.
	p.raise(event.Card{ID: "next", Kind: event.CardPermission, Name: markup, Title: markup, Detail: "ls " + markup, Format: event.FormatCommand, Danger: markup, Options: card.YesNo("Approve", markup)})
	p.See("1 of 2")
	p.Shot("cards-two")
	p.Run(`new MutationObserver(() => { window.guarded ??= document.querySelector(".dangerous fieldset")?.disabled }).observe(document.body, { childList: true, subtree: true })`)
	d.Cards.Withdraw(plan, "answered at the keyboard")
	p.Until("window.guarded")
	p.See("ls " + markup)

	text := markup + "\n\n[tap](javascript:window.ran=1) ![pixel](http://127.0.0.1:1/pixel.png) [docs](https://example.com/)"
	session := event.Session{ID: "s", Name: markup, Status: event.Working, Step: markup, Active: true}
	for _, e := range []event.Event{
		{Type: event.TypeStatus, Info: &session},
		{Type: event.TypeRequest, Request: &event.Request{ID: "r", Session: "s", Text: markup, State: event.Failed, Reason: markup, At: time.Now()}},
		{Type: event.TypeResult, Result: &event.Result{ID: "1", Session: "s", Name: markup, Text: text, At: time.Now()}},
		{Type: event.TypeOutput, Session: "s", Text: markup},
		{Type: event.TypeJob, Job: &event.Job{ID: "j", Title: markup, Command: markup, Status: "running"}},
		{Type: event.TypeNotice, Text: markup + " last"},
	} {
		d.Events.Publish(e)
	}
	p.See(markup+" last", "tap (javascript:window.ran=1)", "![pixel](http://127.0.0.1:1/pixel.png)")
	p.Shot("markup")
	p.Tap("Sessions")
	p.See("Jobs")
	found := browsertest.Eval[[]string](p.Page, `[...document.querySelectorAll("body :is(img, script, a)"), window.ran].filter(Boolean).map(String)`)
	if !slices.Equal(found, []string{"https://example.com/"}) {
		t.Fatalf("the page holds %q", found)
	}
	p.Tap("Approve")
	if answer := <-p.answers; answer != "next yes" {
		t.Fatalf("the answer was %q", answer)
	}

	p.Gone("Approve")
	p.shutter <- struct{}{}
	p.Tap("Take a screenshot")
	p.Until(`document.querySelector(".picture img")?.naturalWidth === 640`)
}

// subscriber stands in for pushManager.subscribe, which needs the browser maker's own service.
const subscriber = `if (window.PushManager) PushManager.prototype.subscribe = async (options) => {
	window.serverKey = options.userVisibleOnly && options.applicationServerKey;
	const subscription = await new Promise((resolve) => { window.subscribed = resolve });
	return { toJSON: () => subscription };
}
if (navigator.serviceWorker && localStorage.untrusted) navigator.serviceWorker.register = () => Promise.reject(new DOMException("", "SecurityError"))`

func TestAlertsReachTheWorker(t *testing.T) {
	home, service := voxatest.NewHome(t), pushtest.New(t)
	home.Write("roots.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: service.Certificate()})))
	home.Setenv("SSL_CERT_FILE=" + home.Path("roots.pem"))
	v := home.Start()
	session, _ := v.Open("storefront")
	origin := phonetest.Origin(v)
	p := browsertest.Open(t, browsertest.Options{Script: subscriber})
	browsertest.Call(p, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: "granted", Origin: origin,
	})
	browsertest.Call(p, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	p.PairLocally(v)
	v.Ask("hello")
	p.Find("Turn on")
	p.Shot("alerts-offer")
	p.Tap("Turn on")
	p.Until("window.serverKey")
	subscription := service.Subscribe(browsertest.Eval[string](p, "serverKey"))
	p.Run("subscribed(" + string(subscription.JSON) + ")")
	p.Gone("Turn on")
	p.Tap("Settings")
	p.Until(`document.querySelector("[aria-label=Alerts]").ariaChecked === "true"`)

	// The phone goes into a pocket, with its socket still open.
	p.Run(`Object.defineProperty(document, "hidden", { value: true, configurable: true }); document.dispatchEvent(new Event("visibilitychange"))`)
	worker := p.Worker()
	show := func(pushed pushtest.Notification) pushtest.Notification {
		browsertest.Call(p, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{Origin: origin, RegistrationID: "0", Data: string(pushed.Raw)})
		worker.Until(fmt.Sprintf("self.shown = (await alerts()).find(({ tag }) => tag === %q)", pushed.Tag))
		return pushed
	}
	deliver := func() pushtest.Notification { return show(subscription.Wait()) }
	v.Model.On("tidy", voxatest.Bash("touch tidy"), voxatest.Bash("rm -rf ../storefront"), voxatest.Say("All tidy."))
	v.Send("tidy up")
	if pushed := deliver(); !strings.Contains(pushed.Title, "storefront") {
		t.Fatalf("the alert is %+v", pushed)
	}
	worker.Until(`shown.actions.map(({ title }) => title).join() === "Approve,Decline"`)
	worker.Run(fmt.Sprintf(click, "yes"))
	v.Events.Wait(event.TypeCardClosed, func(e event.Event) bool { return e.Answer == event.Yes && strings.Contains(e.Text, "push") })

	// A dangerous card has no buttons, and would refuse one.
	dangerous := deliver()
	worker.Until("shown.actions.length === 0")
	worker.Run(fmt.Sprintf(click, "yes"))
	worker.Until(`(await alerts()).some(({ body }) => body.includes("cannot be approved from a notification"))`)
	worker.Run(fmt.Sprintf(click, ""))
	p.Until(`!document.querySelector("dialog") && document.activeElement.id === "talk"`)
	p.Tap("Decline")
	v.Events.Wait(event.TypeCardClosed, func(e event.Event) bool { return e.Card.ID == dangerous.Tag && e.Answer == event.No })
	if done := deliver(); done.Navigate != origin+"/#session="+session {
		t.Fatalf("the alert is %+v", done)
	}
	worker.Until("(await alerts()).length === 1")

	// With no page to clear it, a closed card's alert goes at the next push, and one that comes late clears nothing.
	p.Run("ServiceWorker.prototype.postMessage = () => {}")
	v.Model.On("twice", voxatest.Bash("touch one"), voxatest.Bash("touch two"), voxatest.Say("Both made."))
	v.Send("do it twice")
	one := deliver()
	v.Answer(one.Tag, event.Yes)
	two := deliver()
	const showing = `(await alerts()).filter(({ data }) => data.card).map(({ tag }) => tag).sort().join() === [%q, %q].filter(Boolean).sort().join()`
	worker.Until(fmt.Sprintf(showing, two.Tag, ""))
	show(one)
	worker.Until(fmt.Sprintf(showing, one.Tag, two.Tag))
	worker.Run(fmt.Sprintf(click, "yes"))
	worker.Until(`(await alerts()).some(({ body, requireInteraction }) => body.includes("already answered") && !requireInteraction)`)
	worker.Until(fmt.Sprintf(showing, two.Tag, ""))
	v.Answer(two.Tag, event.No)
	deliver()
	worker.Until(fmt.Sprintf(showing, "", ""))

	// Opening the page clears it too.
	show(two)
	p.Reload()
	worker.Until(fmt.Sprintf(showing, "", ""))

	p.Tap("Session options")
	p.Tap("Alerts for this project")
	p.Until(`document.querySelector(".switch").ariaChecked === "false"`)
	v.Ask("anything")
	voxatest.Eventually(t, "the log says why there was no alert", func() bool {
		log, _ := v.CLI("log")
		return strings.Contains(log, "muted")
	})

	// The switch in the settings turns alerts off, and says why they cannot be turned on without a worker.
	p.Tap("Close")
	p.Tap("Settings")
	p.Tap("Alerts")
	p.Until(`document.querySelector("[aria-label=Alerts]").ariaChecked === "false"`)
	p.Run("localStorage.untrusted = true")
	p.Reload()
	p.Online()
	p.Tap("Settings")
	p.Tap("Alerts")
	p.Toast("does not trust Voxa’s certificate")
}

// click taps a button of the last notification or, with none named, its body. Only a real tap may focus a window.
const click = `WindowClient.prototype.focus = () => {};
	dispatchEvent(Object.assign(new NotificationEvent("notificationclick", { notification: shown, action: %q }), { waitUntil() {} }))`
