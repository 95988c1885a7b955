// Package phonetest is a phone without a browser: it pairs and speaks the page's socket protocol.
package phonetest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"voxa/core/event"
	"voxa/core/pair"
	"voxa/core/voxatest"
)

// Device is a phone's identity, which outlasts its sockets and the daemon.
type Device struct {
	T testing.TB
	// Origin is where it connects. Set it again after a restart has changed the port.
	Origin string
	// Client makes its requests.
	Client *http.Client
	Cookie *http.Cookie
	// Header is added to every request.
	Header http.Header
}

// Link asks the daemon for a pairing link, with the fields url, local_url and code.
func Link(v *voxatest.Voxa) gjson.Result {
	v.T.Helper()
	link, err := v.Op("pair", nil)
	voxatest.Must(v.T, err)
	return link
}

// Origin is the daemon's loopback origin.
func Origin(v *voxatest.Voxa) string {
	v.T.Helper()
	origin, _ := LocalLink(v)
	return origin
}

// LocalLink is a new link for a browser on the laptop, in two parts.
func LocalLink(v *voxatest.Voxa) (origin, path string) {
	v.T.Helper()
	origin, query, _ := strings.Cut(Link(v).Get("local_url").Str, pair.LocalPath)
	return origin, pair.LocalPath + query
}

// Stranger is a device that is not paired. A nil client is a plain one.
func Stranger(t testing.TB, origin string, client *http.Client) *Device {
	own := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	if client != nil {
		own = *client
	}
	own.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Device{T: t, Origin: origin, Client: &own, Header: http.Header{}}
}

// Pair pairs a device through the local link, which needs no confirmation.
func Pair(v *voxatest.Voxa) *Device {
	v.T.Helper()
	origin, path := LocalLink(v)
	d := Stranger(v.T, origin, nil)
	if status, body := d.Request(path, nil); status != http.StatusSeeOther {
		v.T.Fatalf("the local link gave %d: %s", status, body)
	}
	return d
}

// PairPhone pairs as a phone does: with the link in the QR code, confirmed on the laptop.
func PairPhone(v *voxatest.Voxa, client *http.Client) *Device {
	v.T.Helper()
	origin, secret, _ := strings.Cut(Link(v).Get("url").Str, "/#pair=")
	d := Stranger(v.T, origin, client)
	status, body := d.Request("/ws/pair", voxatest.Args{"secret": secret})
	if status != http.StatusOK {
		v.T.Fatalf("pairing gave %d: %s", status, body)
	}
	Confirm(v, gjson.Get(body, "match").Str)
	return d
}

// Confirm says yes on the laptop to the phone that shows this matching code.
func Confirm(v *voxatest.Voxa, match string) {
	v.T.Helper()
	asked := v.Events.Wait(event.TypeCard, func(e event.Event) bool {
		return e.Card.Kind == event.CardPairing && strings.HasSuffix(e.Card.Title, "Code "+match)
	})
	v.Answer(asked.Card.ID, event.Yes)
}

// Request gets a path or, with a form, posts it as JSON. It keeps any cookie that comes back.
func (d *Device) Request(path string, form any) (status int, body string) {
	d.T.Helper()
	method, content := http.MethodGet, []byte(nil)
	if form != nil {
		var err error
		method = http.MethodPost
		content, err = json.Marshal(form)
		voxatest.Must(d.T, err)
	}
	request, err := http.NewRequestWithContext(d.T.Context(), method, d.Origin+path, bytes.NewReader(content))
	voxatest.Must(d.T, err)
	request.Header, request.Host = d.header(), d.Header.Get("Host")
	response, err := d.Client.Do(request)
	voxatest.Must(d.T, err)
	defer response.Body.Close()
	for _, cookie := range response.Cookies() {
		d.Cookie = cookie
	}
	data, err := io.ReadAll(response.Body)
	voxatest.Must(d.T, err)
	return response.StatusCode, string(data)
}

func (d *Device) header() http.Header {
	header := d.Header.Clone()
	if header.Get("Origin") == "" {
		header.Set("Origin", d.Origin)
	}
	if d.Cookie != nil {
		header.Set("Cookie", d.Cookie.Name+"="+d.Cookie.Value)
	}
	return header
}

// Refusal is the HTTP status with which a socket was refused.
type Refusal int

func (r Refusal) Error() string { return fmt.Sprint("the socket was refused with ", int(r)) }

// ErrDropped means that the link ended before the reply came.
var ErrDropped = errors.New("the link dropped")

func (d *Device) patience() (context.Context, context.CancelFunc) {
	return context.WithTimeout(d.T.Context(), voxatest.Patience)
}
