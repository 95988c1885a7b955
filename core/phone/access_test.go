package phone_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"voxa/core/daemon"
	"voxa/core/event"
	"voxa/core/phone"
	"voxa/core/voxatest"
	"voxa/core/voxatest/phonetest"
)

// start runs a daemon in this process, for tests that reach into it or need no Claude.
func start(t testing.TB, env ...string) (*daemon.Daemon, *voxatest.Voxa) {
	t.Helper()
	home := voxatest.NewHome(t)
	home.Setenv(env...)
	d, err := daemon.Start(home.Config(), daemon.Platform{})
	voxatest.Must(t, err)
	t.Cleanup(func() { voxatest.Must(t, d.Close()) })
	return d, home.Connect()
}

func wantRefusal(t *testing.T, d *phonetest.Device, status int) {
	t.Helper()
	if _, err := d.Dial(); !errors.Is(err, phonetest.Refusal(status)) {
		t.Fatalf("dialling gave %v, want a refusal with %d", err, status)
	}
}

func wantStatus(t *testing.T, d *phonetest.Device, path string, form any, want int) string {
	t.Helper()
	status, body := d.Request(path, form)
	if status != want {
		t.Fatalf("%s gave %d, want %d: %.200s", path, status, want, body)
	}
	return body
}

func TestOnlyTheEmptyPageIsPublicEvenOnLoopback(t *testing.T) {
	_, v := start(t)
	stranger := phonetest.Stranger(t, phonetest.Origin(v), nil)
	wantStatus(t, stranger, "/", nil, http.StatusOK)
	if manifest := wantStatus(t, stranger, "/manifest.webmanifest", nil, http.StatusOK); gjson.Get(manifest, "start_url").Str != "/" {
		t.Errorf("manifest: %s", manifest)
	}
	wantRefusal(t, stranger, http.StatusUnauthorized)
	wantStatus(t, stranger, "/answer", voxatest.Args{"card": "c_1", "option": "yes"}, http.StatusUnauthorized)

	paired := phonetest.Pair(v)
	paired.Connect()
	if !paired.Cookie.HttpOnly || paired.Cookie.SameSite != http.SameSiteStrictMode {
		t.Errorf("cookie: %v", paired.Cookie)
	}
	stranger.Cookie = &http.Cookie{Name: paired.Cookie.Name, Value: strings.ToLower(paired.Cookie.Value)}
	wantRefusal(t, stranger, http.StatusUnauthorized)
	for _, file := range []string{"voxa.db", "log.jsonl"} {
		data, err := os.ReadFile(v.Config().Path(file))
		if voxatest.Must(t, err); strings.Contains(string(data), paired.Cookie.Value) {
			t.Errorf("%s holds the credential", file)
		}
	}
}

func TestOtherSitesAndNamesAreRefused(t *testing.T) {
	_, v := start(t)
	d := phonetest.Pair(v)
	for _, origin := range []string{"https://example.com", "http://127.0.0.1:1", "null"} {
		d.Header.Set("Origin", origin)
		wantRefusal(t, d, http.StatusForbidden)
		wantStatus(t, d, "/answer", voxatest.Args{}, http.StatusForbidden)
	}
	d.Header = http.Header{"Host": {"example.com"}, "Origin": {"http://example.com"}}
	wantStatus(t, d, "/", nil, http.StatusForbidden)
	wantRefusal(t, d, http.StatusForbidden)
}

func TestLocalLinkWorksOnce(t *testing.T) {
	_, v := start(t)
	origin, path := phonetest.LocalLink(v)
	first, second := phonetest.Stranger(t, origin, nil), phonetest.Stranger(t, origin, nil)
	wantStatus(t, first, path, nil, http.StatusSeeOther)
	wantStatus(t, second, path, nil, http.StatusForbidden)
	first.Connect()
	wantRefusal(t, second, http.StatusUnauthorized)
}

func TestPhoneWaitsForTheLaptop(t *testing.T) {
	_, v := start(t)
	other := phonetest.Pair(v).Connect()
	for _, option := range []string{event.No, event.Yes} {
		d := phonetest.Stranger(t, other.Origin, nil)
		match := gjson.Get(wantStatus(t, d, "/pair", voxatest.Args{"secret": phonetest.Link(v).Get("code").Str}, http.StatusOK), "match").Str
		asked := v.Events.Card()
		if len(match) != 4 || !strings.Contains(asked.Title, match) {
			t.Fatalf("the phone shows %q and the laptop %q", match, asked.Title)
		}
		wantRefusal(t, d, http.StatusUnauthorized)
		if _, err := other.Ask(phone.Up{Type: phone.Answer, Card: asked.ID, Options: []string{event.Yes}}); err == nil {
			t.Fatal("one phone confirmed another")
		}
		if cards := slices.Concat(other.State().Cards, other.Connect().State().Cards); len(cards) > 0 {
			t.Fatalf("a phone was shown %v", cards)
		}
		v.Answer(asked.ID, option)
		if option == event.No {
			wantStatus(t, d, "/pair?wait", nil, http.StatusUnauthorized)
			wantRefusal(t, d, http.StatusUnauthorized)
		} else {
			wantStatus(t, d, "/pair?wait", nil, http.StatusOK)
			d.Connect()
		}
	}
}

func TestFloodOfPairingAttemptsLocksNobodyOut(t *testing.T) {
	_, v := start(t)
	paired := phonetest.Pair(v).Connect()
	flood := phonetest.Stranger(t, paired.Origin, nil)
	for range 100 {
		flood.Request("/pair", voxatest.Args{"secret": "AAAA-AAAA"})
	}
	voxatest.Eventually(t, "the flood is refused with the cause", func() bool {
		status, body := flood.Request("/pair", voxatest.Args{"secret": "AAAA-AAAA"})
		return status == http.StatusTooManyRequests && strings.Contains(body, "too many wrong pairing attempts; wait")
	})
	wantStatus(t, flood, "/pair", voxatest.Args{"secret": strings.Repeat("A", 1<<16)}, http.StatusBadRequest)
	if cards := v.Events.All(event.TypeCard); len(cards) > 0 {
		t.Fatalf("guesses raised %d cards", len(cards))
	}
	phonetest.PairPhone(v, nil).Connect()
	voxatest.Must(t, paired.Send(phone.Up{Type: phone.Ping}))
	paired.Wait(phone.Pong)
}

func TestFurtherListener(t *testing.T) {
	d, v := start(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	voxatest.Must(t, err)
	const origin = "https://laptop.example"
	ctx, detach := context.WithCancel(t.Context())
	changed, served := d.Pairing.Changed(), make(chan error)
	go func() { served <- d.Phone.Serve(ctx, listener, origin) }()
	<-changed

	link := phonetest.Link(v)
	secret, preferred := strings.CutPrefix(link.Get("url").Str, origin+"/#pair=")
	if !preferred {
		t.Fatalf("the link is %s", link)
	}
	proxied := phonetest.Stranger(t, "http://"+listener.Addr().String(), nil)
	_, key, _ := strings.Cut(link.Get("local_url").Str, "key=")
	wantStatus(t, proxied, "/ws/pair/local?key="+key, nil, http.StatusForbidden) // by a loopback name
	proxied.Header = http.Header{"Host": {"laptop.example"}, "Origin": {origin}, "User-Agent": {"iPhone; CPU iPhone OS like Mac OS X"}}
	wantStatus(t, proxied, "/ws/pair/local?key="+key, nil, http.StatusForbidden)
	wantStatus(t, proxied, "/pair", voxatest.Args{"secret": key}, http.StatusForbidden)
	phonetest.Confirm(v, gjson.Get(wantStatus(t, proxied, "/pair", voxatest.Args{"secret": secret}, http.StatusOK), "match").Str)
	socket := proxied.Connect()
	if !proxied.Cookie.Secure || !strings.HasPrefix(proxied.Cookie.Name, "__Host-") {
		t.Errorf("cookie: %v", proxied.Cookie)
	}

	// The Home Screen app starts with empty storage, at the manifest's address.
	_, pass, _ := strings.Cut(gjson.Get(wantStatus(t, proxied, "/manifest.webmanifest", nil, http.StatusOK), "start_url").Str, "#install=")
	installed := phonetest.Stranger(t, proxied.Origin, nil)
	installed.Header = proxied.Header
	wantStatus(t, installed, "/pair", voxatest.Args{"secret": pass}, http.StatusOK)
	if name := installed.Connect().Hello.Device; name != "iPhone (Home Screen)" || installed.Cookie.Value == proxied.Cookie.Value {
		t.Errorf("the installed app is %q, with cookie %v", name, installed.Cookie)
	}

	detach()
	voxatest.Must(t, <-served)
	socket.Closed()
	if url := phonetest.Link(v).Get("url").Str; !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Errorf("afterwards the link is %s", url)
	}
}
