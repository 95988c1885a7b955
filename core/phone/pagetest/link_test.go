package pagetest_test

import (
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"voxa/core/event"
	"voxa/core/voxatest"
	"voxa/core/voxatest/browsertest"
	"voxa/core/voxatest/phonetest"
)

// wire is the network between the browser and the daemon. It can swallow either direction without closing anything.
type wire struct {
	origin string

	mu               sync.Mutex
	target           string
	upLost, downLost bool
}

func newWire(t *testing.T, v *voxatest.Voxa) *wire {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	voxatest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	w := &wire{origin: "http://" + listener.Addr().String()}
	w.plug(v)
	go func() {
		for {
			browser, err := listener.Accept()
			if err != nil {
				return
			}
			w.mu.Lock()
			daemon, err := net.Dial("tcp", w.target)
			w.mu.Unlock()
			if err != nil {
				_ = browser.Close()
				continue
			}
			go w.carry(daemon, browser, &w.upLost)
			go w.carry(browser, daemon, &w.downLost)
		}
	}()
	return w
}

func (w *wire) plug(v *voxatest.Voxa) {
	target := strings.TrimPrefix(phonetest.Origin(v), "http://")
	w.mu.Lock()
	defer w.mu.Unlock()
	w.target = target
}

// unplug refuses new connections, and breaks the others at their next byte.
func (w *wire) unplug() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.target = ""
}

func (w *wire) lose(up, down bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.upLost, w.downLost = up, down
}

// carry closes a connection that has lost something once the loss is over, as TCP would in the end.
func (w *wire) carry(to io.WriteCloser, from io.Reader, lost *bool) {
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for broken := false; ; {
		n, err := from.Read(buffer)
		w.mu.Lock()
		losing, unplugged := *lost, w.target == ""
		w.mu.Unlock()
		if err != nil || unplugged || broken && !losing {
			return
		}
		if broken = losing; !broken {
			_, _ = to.Write(buffer[:n])
		}
	}
}

func (w *wire) pair(p *browsertest.Page, v *voxatest.Voxa) {
	_, path := phonetest.LocalLink(v)
	p.Go(w.origin + path)
	p.Online()
}

func TestRequestsAndAnswersArriveOnce(t *testing.T) {
	t.Parallel() // it mostly waits on the page's timers
	v := voxatest.NewHome(t).Start()
	v.Open("app")
	w, p := newWire(t, v), browsertest.Open(t, browsertest.Options{})
	w.pair(p, v)
	p.Until("navigator.serviceWorker.controller")

	// The request arrives, but its reply never does.
	w.lose(false, true)
	p.Enter("Message", "first request")
	v.Events.Wait(event.TypeResult)
	p.See("Offline", "Waiting for the connection")
	p.Shot("offline")

	// The daemon dies, and the page is opened again from the phone's own copy.
	v.Kill()
	w.lose(false, false)
	p.Enter("Message", "second request")
	p.Reload()
	p.See("Offline", "second request")
	p.Until(`document.querySelector("h1").textContent === "app"`)
	v = v.Start()
	w.plug(v)
	p.See("You said: first request", "You said: second request")

	// A "yes" that was held up must not approve a card that came up meanwhile.
	v.Model.On("third", voxatest.Bash("touch approved"))
	w.lose(true, true)
	p.Enter("Message", "yes")
	v.Send("third request")
	asked := v.Events.Card()
	// Nor is the card's alert called stale by a page that has not heard of it yet.
	p.Run(`location.hash = "card=` + asked.ID + `"; await new Promise((resolve) => addEventListener("hashchange", resolve))`)
	p.Until("location.hash")
	w.lose(false, false)
	p.See("A new card came up after you wrote this")
	p.Shot("failed")

	// The answer arrives, but its reply does not: sent again, it is not an error.
	p.Find("Approve")
	w.lose(false, true)
	p.Tap("Approve")
	v.Events.Wait(event.TypeCardClosed, func(e event.Event) bool { return e.Card.ID == asked.ID && e.Answer == event.Yes })
	w.lose(false, false)
	p.See("Done.")
	p.Until(`!Object.keys(localStorage).some((key) => key.startsWith("out:")) && !document.querySelector(".toast.bad, .card")`)
	if prompts := v.Model.Prompts(); !slices.Equal(prompts, []string{"first request", "second request", "third request"}) {
		t.Fatalf("the model was asked %q", prompts)
	}
	if bubbles := browsertest.Eval[int](p, `document.querySelectorAll(".bubble").length`); bubbles != 4 {
		t.Fatalf("the page shows %d messages of the person's", bubbles)
	}

	// Nothing that was written for one session reaches another, even from a page opened while offline.
	w.unplug()
	p.Reload()
	p.Enter("Message", "fourth request")
	p.Enter("Message", "fifth request")
	v.Open("other")
	w.plug(v)
	p.Until(`document.body.innerText.split("The active session changed to other").length === 3`)
}
