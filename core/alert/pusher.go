package alert

import (
	"crypto/ecdh"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"voxa/core/event"
	"voxa/core/journal"
	"voxa/core/store"
)

const (
	// reportLife is how long a page's "I am visible" is believed.
	reportLife = 15 * time.Second
	// Real subscriptions are under 1 KB, and a host name is at most 253 bytes.
	maxSubscription = 8 << 10
	maxOrigin       = 300
)

// Options are what a Pusher needs.
type Options struct {
	Store   *store.Store
	Journal *journal.Journal
	Events  *event.Bus
	// HTTPClient reaches the push services. Nil gives the usual one.
	HTTPClient *http.Client
}

// keyPair is the VAPID identity. Subscriptions are bound to it, so it never changes.
type keyPair struct {
	Public  string `json:"public"`
	Private string `json:"private"`
}

type device struct {
	ID           string               `json:"id"`
	Name         string               `json:"name"`
	Origin       string               `json:"origin"`
	Subscription webpush.Subscription `json:"subscription"`
}

type report struct {
	at      time.Time
	visible bool
}

// Pusher sends alerts to the phones that nobody is looking at. It is safe for concurrent use.
type Pusher struct {
	journal *journal.Journal
	events  *event.Bus
	client  http.Client
	keys    keyPair
	devices store.Bucket[device]
	muted   store.Bucket[string]

	mu      sync.Mutex // guards reports, and makes each change to devices one step
	reports map[string]report
}

// NewPusher loads the VAPID keys, or makes them on first use.
func NewPusher(o Options) (*Pusher, error) {
	p := &Pusher{
		journal: o.Journal, events: o.Events, reports: map[string]report{},
		devices: store.NewBucket[device](o.Store, "push_subscriptions"),
		muted:   store.NewBucket[string](o.Store, "push_muted"),
	}
	if o.HTTPClient != nil {
		p.client = *o.HTTPClient
	}
	p.client.Timeout = 20 * time.Second
	p.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

	saved := store.NewBucket[keyPair](o.Store, "push_keys")
	keys, found, err := saved.Get("vapid")
	if err == nil && !found {
		if keys.Private, keys.Public, err = webpush.GenerateVAPIDKeys(); err == nil {
			err = saved.Put("vapid", keys)
		}
	}
	if err != nil {
		return nil, err
	}
	p.keys = keys
	return p, nil
}

// PublicKey is the page's applicationServerKey, in unpadded base64url.
func (p *Pusher) PublicKey() string { return p.keys.Public }

// Subscribe stores a browser's PushSubscription as the device's only one. Taps open pages at origin.
func (p *Pusher) Subscribe(deviceID, deviceName, origin string, subscription json.RawMessage) error {
	d := device{ID: deviceID, Name: deviceName, Origin: strings.TrimSuffix(origin, "/")}
	if page, err := url.Parse(d.Origin); err != nil || page.Host == "" || len(origin) > maxOrigin {
		return errors.New("the page's address is not an origin; open Voxa from its pairing link and turn alerts on again")
	}
	if err := parseSubscription(subscription, &d.Subscription); err != nil {
		return fmt.Errorf("the push subscription %w; turn alerts off and on again", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	others, err := p.devices.All()
	if err != nil || slices.Contains(others, d) {
		return err
	}
	// A browser that pairs again keeps its endpoint, and must not get each alert twice.
	if err := p.dropLocked(others, d.Subscription.Endpoint); err != nil {
		return err
	}
	return p.devices.Put(deviceID, d)
}

func parseSubscription(raw json.RawMessage, s *webpush.Subscription) error {
	if len(raw) > maxSubscription || json.Unmarshal(raw, s) != nil {
		return errors.New("is unreadable")
	}
	if endpoint, err := url.Parse(s.Endpoint); err != nil || endpoint.Scheme != "https" || endpoint.Hostname() == "" || endpoint.User != nil {
		return errors.New("has no https endpoint")
	}
	point, pointErr := base64.RawURLEncoding.DecodeString(strings.TrimRight(s.Keys.P256dh, "="))
	auth, authErr := base64.RawURLEncoding.DecodeString(strings.TrimRight(s.Keys.Auth, "="))
	if _, err := ecdh.P256().NewPublicKey(point); errors.Join(err, pointErr, authErr) != nil || len(auth) != 16 {
		return errors.New("has invalid keys")
	}
	return nil
}

// drop removes a subscription by its endpoint, so that a newer one of the same device stays.
func (p *Pusher) drop(endpoint string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	devices, err := p.devices.All()
	return errors.Join(err, p.dropLocked(devices, endpoint))
}

func (p *Pusher) dropLocked(devices []device, endpoint string) error {
	if i := slices.IndexFunc(devices, func(d device) bool { return d.Subscription.Endpoint == endpoint }); i >= 0 {
		return p.devices.Delete(devices[i].ID)
	}
	return nil
}

// Forget stops all alerts to a device, including those that wait for another try.
func (p *Pusher) Forget(deviceID string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.reports, deviceID)
	return p.devices.Delete(deviceID)
}

// Seen records whether the device's page is on its screen. The page reports each change and each heartbeat.
func (p *Pusher) Seen(deviceID string, visible bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reports[deviceID] = report{at: time.Now(), visible: visible}
}

// Gone records that the device's link has ended. That is no word from the page, so an alert that waits for one still goes.
func (p *Pusher) Gone(deviceID string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last, known := p.reports[deviceID]; known {
		p.reports[deviceID] = report{at: last.at}
	}
}

func (p *Pusher) lastReport(deviceID string) report {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.reports[deviceID]
}

// Mute turns pushes about one project folder off or on.
func (p *Pusher) Mute(dir string, muted bool) error {
	if !filepath.IsAbs(dir) {
		return fmt.Errorf("%q is not a project's folder; give its full path", dir)
	}
	dir = filepath.Clean(dir)
	if muted {
		return p.muted.Put(dir, dir)
	}
	return p.muted.Delete(dir)
}

// Muted lists the muted folders in order.
func (p *Pusher) Muted() []string {
	dirs, _ := p.muted.All() // an unreadable list mutes nothing
	return append([]string{}, dirs...)
}
