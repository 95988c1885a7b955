package alert

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"voxa/core/event"
	"voxa/core/journal"
	"voxa/core/store"
	"voxa/core/voxatest"
	"voxa/core/voxatest/pushtest"
)

const origin = "https://voxa-ab12.local:8443"

type rig struct {
	*Pusher
	t       *testing.T
	options Options
	log     string
}

func newRig(t *testing.T, client *http.Client) rig {
	dir := t.TempDir()
	st, err := store.Open(filepath.Join(dir, "state"))
	voxatest.Must(t, err)
	r := rig{t: t, log: filepath.Join(dir, "log")}
	r.options = Options{Store: st, Journal: journal.New(r.log), Events: &event.Bus{}, HTTPClient: client}
	r.Pusher, err = NewPusher(r.options)
	voxatest.Must(t, err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.Run(t.Context())
	}()
	t.Cleanup(func() {
		<-done
		voxatest.Must(t, st.Close())
	})
	// What is published before Run has its snapshot is not news.
	voxatest.Eventually(t, "the pusher to listen", func() bool {
		finish(r.events, event.Result{ID: event.NewID("r"), Interim: true})
		return r.logged("subagents are still working")
	})
	return r
}

func (r rig) logged(text string) bool {
	data, _ := os.ReadFile(r.log)
	return strings.Contains(string(data), text)
}

func (r rig) waitForLog(text string) {
	r.t.Helper()
	voxatest.Eventually(r.t, "the journal to say "+text, func() bool { return r.logged(text) })
}

func (r rig) phone(service *pushtest.Service, name string) *pushtest.Subscription {
	sub := service.Subscribe(r.PublicKey())
	voxatest.Must(r.t, r.Subscribe(name, name, origin, sub.JSON))
	return sub
}

func TestPushesReachThePhonesThatNobodyWatches(t *testing.T) {
	service := pushtest.New(t)
	r := newRig(t, service.Client())
	finish(r.events, event.Result{ID: "r0"})
	r.waitForLog("no phone has alerts turned on")
	pocket, hand := r.phone(service, "pocket"), r.phone(service, "hand")
	r.Seen("pocket", false)
	r.Seen("hand", true)

	open(r.events, event.Card{ID: "c1", Session: "s1", Name: "shop", Kind: event.CardPermission, Title: "Run it?", Format: event.FormatCommand, Detail: "npm test"})
	n := pocket.Wait()
	if n.Title != "shop needs your approval" || n.Body != "Run it?\nnpm test" || n.Navigate != origin+"/#card=c1" || n.Data.Card != "c1" || !n.Data.Actions {
		t.Errorf("%s", n.Raw)
	}
	r.waitForLog("sent to pocket")
	r.waitForLog("not sent to hand: Voxa is open on its screen")
	r.Seen("hand", true)

	closeCard(r.events, "c1")
	open(r.events, event.Card{ID: "c2", Kind: event.CardPairing, Detail: "123456"})
	closeCard(r.events, "c2")
	voxatest.Must(t, r.Mute("/code/blog/", true))
	finish(r.events, event.Result{ID: "r1", Dir: "/code/blog"})
	r.waitForLog("confirmed on the laptop only")
	r.waitForLog("the project is muted")
	voxatest.Must(t, r.Mute("/code/blog", false))
	finish(r.events, event.Result{ID: "r2", Session: "s2", Name: "blog", Dir: "/code/blog", Text: "Set API_TOKEN=a1b2c3d4e5"})
	if n = pocket.Wait(); n.Title != "blog finished" || n.Body != "Set API_TOKEN=[hidden]" || n.Navigate != origin+"/#session=s2" || n.Data.Actions {
		t.Errorf("%s", n.Raw)
	}
	if len(hand.All()) > 0 {
		t.Error("the watched phone got a push")
	}
}

func TestSubscriptionsLastUntilTheyDie(t *testing.T) {
	service := pushtest.New(t)
	r := newRig(t, service.Client())
	dead, live := r.phone(service, "dead"), r.phone(service, "old pairing")
	r.phone(service, "revoked")
	voxatest.Must(t, errors.Join(r.Subscribe("new pairing", "new pairing", origin, live.JSON), r.Forget("revoked"), r.Mute("/code/blog", true)))
	dead.Refuse(http.StatusGone)
	finish(r.events, event.Result{ID: "r1"})
	live.Wait()
	r.waitForLog("dead and was dropped")

	restarted, err := NewPusher(r.options)
	voxatest.Must(t, err)
	devices, err := restarted.devices.All()
	if err != nil || len(devices) != 1 || devices[0].ID != "new pairing" || restarted.PublicKey() != r.PublicKey() || !slices.Equal(restarted.Muted(), []string{"/code/blog"}) {
		t.Errorf("after a restart: %v, %v, %v", devices, restarted.Muted(), err)
	}
}

func TestBadSubscriptionsAreRefused(t *testing.T) {
	r := newRig(t, nil)
	good := string(pushtest.New(t).Subscribe(r.PublicKey()).JSON)
	for bad, want := range map[string]string{
		strings.Replace(good, "https:", "http:", 1):            "no https endpoint",
		strings.Replace(good, `"auth":"`, `"auth":"AA`, 1):     "invalid keys",
		strings.Replace(good, `"p256dh":"B`, `"p256dh":"C`, 1): "invalid keys",
		good + strings.Repeat(" ", maxSubscription):            "unreadable",
		"[": "unreadable",
	} {
		if err := r.Subscribe("d", "d", origin, []byte(bad)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

type transport func() (status int, err error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) {
	status, err := f()
	if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: status, Status: http.StatusText(status), Header: http.Header{"Location": {r.URL.String()}}, Body: io.NopCloser(strings.NewReader(""))}, nil
}

// Waiting is tested on a fake clock, and so without a socket.
func TestWaitingAndRetrying(t *testing.T) {
	subscription := pushtest.New(t).Subscribe("").JSON
	for name, c := range map[string]struct {
		statuses      []int // 0 is a network failure
		before, after func(rig)
		log           string
	}{
		"a passing failure":    {statuses: []int{0, 503, 429, 201}, log: `\" sent to phone`},
		"a lasting failure":    {statuses: []int{0, 0, 0, 0}, log: "cannot be reached (offline)"},
		"a refusal":            {statuses: []int{403}, log: "answered Forbidden"},
		"a redirect":           {statuses: []int{307}, log: "answered Temporary Redirect"},
		"answered meanwhile":   {statuses: []int{503}, after: func(r rig) { closeCard(r.events, "c1") }, log: "the card has closed"},
		"revoked meanwhile":    {statuses: []int{503}, after: func(r rig) { _ = r.Forget("phone") }, log: "its subscription has ended"},
		"locked with no word":  {statuses: []int{201}, before: func(r rig) { r.Seen("phone", true) }, log: `\" sent to phone`},
		"locked, then cut off": {statuses: []int{201}, before: func(r rig) { r.Seen("phone", true) }, after: func(r rig) { r.Gone("phone") }, log: `\" sent to phone`},
		"still watched":        {before: func(r rig) { r.Seen("phone", true) }, after: func(r rig) { r.Seen("phone", true) }, log: "open on its screen"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var tries atomic.Int32
				r := newRig(t, &http.Client{Transport: transport(func() (int, error) {
					if n := int(tries.Add(1)); n <= len(c.statuses) && c.statuses[n-1] != 0 {
						return c.statuses[n-1], nil
					}
					return 0, errors.New("offline")
				})})
				voxatest.Must(t, r.Subscribe("phone", "phone", origin, subscription))
				if c.before != nil {
					c.before(r)
				}
				open(r.events, event.Card{ID: "c1"})
				time.Sleep(time.Second)
				if c.after != nil {
					c.after(r)
				}
				time.Sleep(time.Hour)
				if int(tries.Load()) != len(c.statuses) || !r.logged(c.log) || r.logged("/push/") {
					log, _ := os.ReadFile(r.log)
					t.Errorf("%d tries; the journal has %s", tries.Load(), log)
				}
			})
		})
	}
}
