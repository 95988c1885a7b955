package phone_test

import (
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"voxa/core/voxatest"
	"voxa/core/voxatest/phonetest"
)

// leaks lists the cookies that a jar would send with the ordinary requests of another server.
func leaks(t *testing.T, jar http.CookieJar, origin string) (sent []*http.Cookie) {
	for _, path := range []string{"/", "/api/cart", "/pair", "/answer", "/manifest.webmanifest", "/wsdl"} {
		address, err := url.Parse(origin + path)
		voxatest.Must(t, err)
		sent = append(sent, jar.Cookies(address)...)
	}
	return sent
}

func TestTheLocalCookieStaysOffOtherServers(t *testing.T) {
	d, v := start(t)
	jar, _ := cookiejar.New(nil)
	script, origin := &http.Client{Jar: jar}, phonetest.Origin(v)
	visit := func(address string) {
		t.Helper()
		response, err := script.Get(address)
		voxatest.Must(t, err)
		voxatest.Must(t, response.Body.Close())
		conn, _, err := websocket.Dial(t.Context(), origin+"/ws", &websocket.DialOptions{HTTPClient: script}) //nolint:bodyclose // Dial closes it
		voxatest.Must(t, err)
		_ = conn.CloseNow()
		if sent := leaks(t, jar, "http://127.0.0.1:5173"); len(sent) > 0 {
			t.Fatalf("after %s another server gets %v", address, sent)
		}
	}
	for range 2 {
		visit(phonetest.Link(v).Get("local_url").Str)
	}
	if devices := d.Pairing.Devices(); len(devices) != 1 {
		t.Fatalf("one browser became %v", devices)
	}

	// The cookie of an earlier version is exchanged when the page next loads.
	old := phonetest.Pair(v).Cookie
	jar, _ = cookiejar.New(nil)
	jar.SetCookies(&url.URL{Scheme: "http", Host: "127.0.0.1"}, []*http.Cookie{{Name: old.Name, Value: old.Value, Path: "/"}})
	script.Jar = jar
	visit(origin + "/ws/pair")
}

// plainly makes requests for an https origin to the listener behind its proxy.
type plainly struct{ listener net.Listener }

func (p plainly) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Host, r.Close = r.URL.Host, true
	r.URL.Scheme, r.URL.Host = "http", p.listener.Addr().String()
	r.Header.Set("User-Agent", "iPhone; CPU iPhone OS like Mac OS X")
	return http.DefaultTransport.RoundTrip(r)
}

func TestTheTailnetCookieStaysOffOtherServers(t *testing.T) {
	d, v := start(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	voxatest.Must(t, err)
	const host = "mac.tail1234.ts.net"
	changed := d.Pairing.Changed()
	go func() { _ = d.Phone.Serve(t.Context(), listener, "https://"+host+":8443") }()
	<-changed

	// The phone was paired by an earlier version.
	jar, _ := cookiejar.New(nil)
	old := phonetest.Pair(v).Cookie
	jar.SetCookies(&url.URL{Scheme: "https", Host: host}, []*http.Cookie{{Name: "__Host-" + old.Name, Value: old.Value, Path: "/", Secure: true}})
	browser := &phonetest.Device{T: t, Origin: "https://" + host + ":8443", Client: &http.Client{Jar: jar, Transport: plainly{listener}}, Header: http.Header{}}
	wantStatus(t, browser, "/ws/pair", nil, http.StatusOK)
	if sent := leaks(t, jar, "https://"+host); len(sent) > 0 || !browser.Cookie.Secure {
		t.Fatalf("another server gets %v, and the cookie is %v", sent, browser.Cookie)
	}
	browser.Cookie = nil // from here on, only the jar sends it
	if manifest := wantStatus(t, browser, "/manifest.webmanifest", nil, http.StatusOK); !strings.Contains(manifest, "#install=") {
		t.Fatalf("the pairing does not carry over: %s", manifest)
	}
	browser.Connect()
}
