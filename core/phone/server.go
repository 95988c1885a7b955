// Package phone serves the page and its socket. Nothing but the empty page gets
// out without a device's credential, whatever address the request comes from.
package phone

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"voxa/core/alert"
	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/lan"
	"voxa/core/operator"
	"voxa/core/pair"
	"voxa/core/store"
	"voxa/core/tool"
)

// Options are the parts that a phone can reach.
type Options struct {
	Store    *store.Store
	Events   *event.Bus
	Cards    *card.Desk
	Tools    *tool.Table
	Operator *operator.Operator
	Pairing  *pair.Registry
	Alerts   *alert.Pusher
	// UserHome lets the page shorten paths.
	UserHome string
}

// Server serves the same app on any number of listeners.
type Server struct {
	Options
	// life bounds what a phone has asked for, which goes on if its link drops.
	life    context.Context
	app     *http.ServeMux
	replies *replies

	mu       sync.Mutex // guards stopping, so that no work starts once Wait has
	stopping bool
	working  sync.WaitGroup
}

// entrance is how a request came in.
type entrance struct {
	origin string
	// local means straight from this machine, through no proxy or relay.
	local bool
}

// sharesHost reports whether the person's other servers go by the same name, on other ports,
// as they do on loopback and on a tailnet. The .local name and a relay's are Voxa's alone.
func (e entrance) sharesHost() bool {
	return e.local || strings.Contains(e.origin+":", ".ts.net:")
}

type entranceKey struct{}

func entranceOf(r *http.Request) entrance { return r.Context().Value(entranceKey{}).(entrance) }

// New returns a server that works until ctx ends.
func New(ctx context.Context, opts Options) *Server {
	s := &Server{Options: opts, life: ctx, app: http.NewServeMux(), replies: newReplies(opts.Store)}
	s.app.HandleFunc("GET /", serveAsset)
	s.app.HandleFunc("GET "+pair.DevicePath, s.serveSocket)
	s.app.HandleFunc("GET "+pair.LocalPath, s.serveLocalLink)
	// A phone's copy of an earlier page or worker asks at the root.
	for _, base := range []string{pair.DevicePath, ""} {
		s.app.HandleFunc("GET "+base+manifestPath, s.serveManifest)
		s.app.HandleFunc("GET "+base+"/pair", s.serveStanding)
		s.app.HandleFunc("POST "+base+"/pair", s.servePair)
		s.app.HandleFunc("POST "+base+"/answer", s.servePushAnswer)
	}
	return s
}

// Wait returns once the context given to New has ended, and everything under way has too.
func (s *Server) Wait() {
	<-s.life.Done()
	s.mu.Lock()
	s.stopping = true
	s.mu.Unlock()
	s.working.Wait()
}

// begin counts a piece of work, which must call s.working.Done. It refuses once the server is stopping.
func (s *Server) begin() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopping {
		s.working.Add(1)
	}
	return !s.stopping
}

// Serve offers the app on a further listener, whose connections are already decrypted: by
// the listener, or by a proxy that keeps the Host header. Until ctx ends, origin is the only
// one allowed there, and pairing links point to it. Serve closes the listener and its sockets.
func (s *Server) Serve(ctx context.Context, listener net.Listener, origin string) error {
	address, err := url.Parse(origin)
	if err != nil || address.Scheme != "https" || address.Host == "" {
		return errors.Join(fmt.Errorf("%q is not an https origin", origin), listener.Close())
	}
	host := plainHost(address.Host)
	defer s.Pairing.Prefer("https://" + host)()
	return s.serve(ctx, listener, func(w http.ResponseWriter, r *http.Request) {
		if plainHost(r.Host) != host {
			refuseHost(w)
			return
		}
		s.serveApp(w, r, entrance{origin: "https://" + host})
	})
}

// ServePort offers the app on Voxa's own port until ctx ends. Plain HTTP gets it on
// loopback only; from elsewhere it gets the set-up page.
func (s *Server) ServePort(ctx context.Context, port *lan.Port) {
	setup := setupHandler(port)
	handle := func(w http.ResponseWriter, r *http.Request) {
		name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		ip, ipErr := netip.ParseAddr(name)
		peer, _ := netip.ParseAddrPort(r.RemoteAddr)
		switch {
		case r.TLS != nil && name == port.Authority.Name:
			s.serveApp(w, r, entrance{origin: "https://" + plainHost(r.Host)})
		case r.TLS != nil:
			refuseHost(w)
		case peer.Addr().IsLoopback() && (name == "localhost" || ip.IsLoopback()):
			s.serveApp(w, r, entrance{origin: "http://" + strings.ToLower(r.Host), local: true})
		case port.Authority != nil && (ipErr == nil || name == port.Authority.Name):
			setup.ServeHTTP(w, r)
		default: // a stranger's name that points here, as in DNS rebinding
			refuseHost(w)
		}
	}
	var serving sync.WaitGroup
	for _, listener := range port.Listeners {
		serving.Go(func() {
			if err := s.serve(ctx, listener, handle); err != nil {
				slog.Error("the page is no longer served; restart Voxa", "error", err)
			}
		})
	}
	serving.Wait()
}

// Address says where links to Voxa's own port point.
func Address(port *lan.Port) pair.Address {
	if plain := port.PlainOrigin(); plain != "" {
		return pair.Address{Phone: plain + "/", Local: port.LocalOrigin()}
	}
	return pair.Address{Phone: port.LocalOrigin() + "/", Local: port.LocalOrigin()}
}

func (s *Server) serve(ctx context.Context, listener net.Listener, handle http.HandlerFunc) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.life, cancel)()
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !s.begin() {
				http.Error(w, "Voxa is stopping; try again in a moment", http.StatusServiceUnavailable)
				return
			}
			defer s.working.Done()
			handle(w, r)
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 15 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		// A phone that does not trust the certificate yet fails a handshake every few seconds.
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func (s *Server) serveApp(w http.ResponseWriter, r *http.Request, from entrance) {
	// Older Safari does not count a WebSocket to the same host as 'self'.
	protect(w, "ws"+strings.TrimPrefix(from.origin, "http"))
	if r.Method != http.MethodGet && r.Method != http.MethodHead && !sameOrigin(r, from) {
		refuse(w, http.StatusForbidden, errOrigin)
		return
	}
	s.app.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), entranceKey{}, from)))
}

var errOrigin = errors.New("this request comes from another site; open Voxa's own page")

// sameOrigin accepts a missing header: browsers always send one, and only they add a cookie unasked.
func sameOrigin(r *http.Request, from entrance) bool {
	origin := r.Header.Get("Origin")
	return origin == "" || strings.EqualFold(origin, from.origin)
}

func protect(w http.ResponseWriter, connect string) {
	h := w.Header()
	h.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; manifest-src 'self'; "+
		"worker-src 'self'; connect-src 'self' "+connect+"; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

func plainHost(host string) string { return strings.TrimSuffix(strings.ToLower(host), ":443") }

func refuseHost(w http.ResponseWriter) {
	http.Error(w, "Voxa does not answer to this name; open the link that `voxa pair` shows", http.StatusForbidden)
}
