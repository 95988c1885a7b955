package alert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"voxa/core/event"
	"voxa/core/journal"
)

const (
	// keepFor is how long a push service holds an alert for a phone that is offline.
	keepFor    = time.Hour
	firstRetry = 2 * time.Second
	maxTries   = 4
	// maxListed is how many cards' ids fit in a push beside the longest text.
	maxListed = 40
)

// Run sends alerts until ctx ends. A slow push service holds up no other alert.
func (p *Pusher) Run(ctx context.Context) {
	var sending sync.WaitGroup
	defer sending.Wait()
	skip := func(a Alert, why string) { p.record(a, "not sent: "+why) }
	watch(ctx, p.events, func(a Alert) {
		// iOS revokes a subscription whose push shows nothing, so a closed card waits for the next push.
		if a.Withdrawn {
			return
		}
		devices, err := p.devices.All()
		switch {
		case a.Card != nil && a.Card.Kind == event.CardPairing:
			skip(a, "a new phone is confirmed on the laptop only")
		case slices.Contains(p.Muted(), filepath.Clean(a.Dir)):
			skip(a, "the project is muted")
		case err != nil:
			skip(a, err.Error())
		case len(devices) == 0:
			skip(a, "no phone has alerts turned on")
		default:
			for _, d := range devices {
				last := p.lastReport(d.ID)
				sending.Go(func() { p.deliver(ctx, a, d, last) })
			}
		}
	}, skip)
}

func (p *Pusher) deliver(ctx context.Context, a Alert, d device, last report) {
	notSent := func(why string) { p.record(a, fmt.Sprintf("not sent to %s: %s", d.Name, why)) }
	if left := reportLife - age(last.at); last.visible && left > 0 {
		notSent("Voxa is open on its screen")
		// A phone that locks may have no time to say so. Only a later report shows that the page was there.
		if !pause(ctx, left) || p.lastReport(d.ID).at.After(last.at) {
			return
		}
	}
	for try := 1; ; try++ {
		if why := p.obsolete(a, d); why != "" {
			notSent(why)
			return
		}
		wait, err := p.post(ctx, a, d)
		if err == nil {
			p.record(a, "sent to "+d.Name)
			return
		}
		if wait == 0 || try == maxTries || !pause(ctx, max(wait, firstRetry<<(try-1))) {
			notSent(err.Error())
			return
		}
	}
}

// obsolete says why an alert that has waited should no longer go out.
func (p *Pusher) obsolete(a Alert, d device) string {
	if now, _, _ := p.devices.Get(d.ID); now.Subscription != d.Subscription {
		return "its subscription has ended"
	}
	if a.Card != nil && !slices.ContainsFunc(p.events.State().Cards, func(c event.Card) bool { return c.ID == a.ID }) {
		return "the card has closed"
	}
	if age(a.at) > maxAge {
		return "it is old news"
	}
	return ""
}

// post makes one try. After a failure that may pass, wait is how long to leave before the next.
func (p *Pusher) post(ctx context.Context, a Alert, d device) (wait time.Duration, err error) {
	message, err := payload(a, d.Origin, p.OpenCards())
	if err != nil {
		return 0, err
	}
	endpoint, err := url.Parse(d.Subscription.Endpoint)
	if err != nil {
		return 0, err
	}
	response, err := webpush.SendNotificationWithContext(ctx, message, &d.Subscription, &webpush.Options{
		HTTPClient: &p.client, VAPIDPublicKey: p.keys.Public, VAPIDPrivateKey: p.keys.Private,
		// Apple refuses a .local or localhost subject. The service's own address is real, and tells it nothing.
		Subscriber: "https://" + endpoint.Hostname(),
		TTL:        int(keepFor.Seconds()), Urgency: webpush.UrgencyHigh,
	})
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// The endpoint's path is a credential, so it stays out of the journal.
		return firstRetry, fmt.Errorf("%s cannot be reached (%w)", endpoint.Host, failure.Err)
	} else if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status/100 == 2:
		return 0, nil
	case status == http.StatusNotFound || status == http.StatusGone:
		return 0, errors.Join(errors.New("its subscription is dead and was dropped; turn alerts on again on that phone"), p.drop(d.Subscription.Endpoint))
	case status == http.StatusTooManyRequests || status/100 == 5:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		wait = min(max(time.Duration(seconds)*time.Second, firstRetry), maxAge)
	}
	return wait, fmt.Errorf("%s answered %s", endpoint.Host, response.Status)
}

// OpenCards lets a phone take down the alerts of cards that have closed: those from before At that are not in Open.
type OpenCards struct {
	// At is in milliseconds since 1970.
	At int64 `json:"at"`
	// Open is nil when there are too many to list.
	Open []string `json:"open"`
}

// OpenCards lists the cards that are open now.
func (p *Pusher) OpenCards() OpenCards {
	list := OpenCards{At: time.Now().UnixMilli()}
	if cards := p.events.State().Cards; len(cards) <= maxListed {
		list.Open = []string{}
		for _, c := range cards {
			list.Open = append(list.Open, c.ID)
		}
	}
	return list
}

// payload is a declarative push, which Safari shows by itself and other browsers hand to the service worker.
func payload(a Alert, origin string, cards OpenCards) ([]byte, error) {
	card, page := "", "/#session="+url.QueryEscape(a.Session)
	if a.Card != nil {
		card, page = a.ID, "/#card="+url.QueryEscape(a.ID)
	}
	return json.Marshal(map[string]any{
		"web_push": 8030,
		"notification": map[string]any{
			"title": a.Title, "body": a.Body, "navigate": origin + page, "tag": a.ID,
			"data": map[string]any{"card": card, "session": a.Session, "actions": a.Actions, "cards": cards},
		},
	})
}

func (p *Pusher) record(a Alert, outcome string) {
	entry := journal.Entry{Kind: "alert", Session: a.Session, Name: a.name, Text: fmt.Sprintf("%q %s", a.Title, outcome)}
	if a.Card != nil {
		entry.Card = a.ID
	}
	p.journal.Add(entry)
}

// pause waits, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
