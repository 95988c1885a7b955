package phone

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"voxa/core/card"
	"voxa/core/pair"
)

const (
	// longPoll is under the idle limit of the proxies that may stand in between.
	longPoll    = 25 * time.Second
	maxFormSize = 4 << 10
	formTimeout = 15 * time.Second

	manifestPath = "/manifest.webmanifest"
)

// Standing is the reply of /pair: paired, or waiting for the laptop to confirm Match.
type Standing struct {
	Paired bool   `json:"paired"`
	Match  string `json:"match,omitempty"`
}

// serveStanding tells the page what a failed socket cannot: whether it is paired. With ?wait it
// holds the reply until the laptop has answered.
func (s *Server) serveStanding(w http.ResponseWriter, r *http.Request) {
	credential := s.credential(r)
	if _, decided := s.Pairing.Pending(credential); decided != nil && r.URL.Query().Has("wait") {
		select {
		case <-decided:
		case <-time.After(longPoll):
		case <-r.Context().Done():
		}
	}
	match, _ := s.Pairing.Pending(credential)
	_, paired := s.Pairing.Identify(credential)
	switch {
	case paired:
		s.setCredential(w, r, credential)
		sendJSON(w, http.StatusOK, Standing{Paired: true})
	case match != "":
		sendJSON(w, http.StatusOK, Standing{Match: match})
	case r.URL.Query().Has("wait"):
		refuse(w, http.StatusUnauthorized, pair.ErrDeclined)
	default:
		refuse(w, http.StatusUnauthorized, pair.ErrUnpaired)
	}
}

func (s *Server) servePair(w http.ResponseWriter, r *http.Request) {
	var form struct {
		Secret string `json:"secret"`
	}
	if !readForm(w, r, &form) {
		return
	}
	if _, paired := s.Pairing.Identify(s.credential(r)); paired {
		s.Pairing.Discard(form.Secret)
		sendJSON(w, http.StatusOK, Standing{Paired: true})
		return
	}
	grant, err := s.Pairing.Redeem(pair.Attempt{Secret: form.Secret, Name: deviceName(r), Local: entranceOf(r).local})
	if err != nil {
		refuse(w, pairingStatus(err), err)
		return
	}
	s.setCredential(w, r, grant.Credential)
	sendJSON(w, http.StatusOK, Standing{Paired: grant.Match == "", Match: grant.Match})
}

func (s *Server) serveLocalLink(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodHead { // a link checker, which must not spend the link
		return
	}
	key := r.URL.Query().Get("key")
	if _, paired := s.Pairing.Identify(s.credential(r)); paired {
		s.Pairing.Discard(key)
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return
	}
	// Only a link that stays on this machine is taken by GET, so that no other site can plant a cookie.
	grant, err := pair.Grant{}, pair.ErrSpent
	if entranceOf(r).local {
		grant, err = s.Pairing.Redeem(pair.Attempt{Secret: key, Name: deviceName(r), Local: true})
	}
	if err != nil {
		// The page sees from its address that the link failed, and says so.
		page := loadAsset("index.html")
		w.Header().Set("Content-Type", page.kind)
		w.WriteHeader(pairingStatus(err))
		_, _ = w.Write(page.plain)
		return
	}
	s.setCredential(w, r, grant.Credential)
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func pairingStatus(err error) int {
	switch {
	case errors.Is(err, pair.ErrFlood):
		return http.StatusTooManyRequests
	case errors.Is(err, pair.ErrSpent):
		return http.StatusForbidden
	}
	return http.StatusInternalServerError
}

// servePushAnswer takes the buttons of a notification, which have no page and so no socket.
func (s *Server) servePushAnswer(w http.ResponseWriter, r *http.Request) {
	device, paired := s.Pairing.Identify(s.credential(r))
	if !paired {
		refuse(w, http.StatusUnauthorized, pair.ErrUnpaired)
		return
	}
	var form struct {
		Card   string `json:"card"`
		Option string `json:"option"`
	}
	if !readForm(w, r, &form) {
		return
	}
	_, err := s.Cards.Answer(r.Context(), form.Card, card.Pick(form.Option), card.Person{Via: card.ViaPush, Device: device.Name})
	status, reply := http.StatusOK, map[string]any{"cards": s.Alerts.OpenCards()}
	if err != nil {
		status, reply["error"] = http.StatusConflict, err.Error()
	}
	sendJSON(w, status, reply)
}

func (s *Server) serveManifest(w http.ResponseWriter, r *http.Request) {
	start := "/"
	// Only Apple's Home Screen apps get storage of their own. An iPad calls itself a Mac.
	if agent := r.UserAgent(); strings.Contains(agent, "Mac OS X") && !strings.Contains(agent, "Chrome/") && !entranceOf(r).local {
		if entranceOf(r).sharesHost() && r.URL.Path == manifestPath {
			http.Redirect(w, r, pair.DevicePath+manifestPath, http.StatusFound) // to where the cookie goes
			return
		}
		if secret, ok := s.Pairing.Handover(s.credential(r)); ok {
			start += "#install=" + secret
		}
	}
	icon := func(file, sizes, purpose string) map[string]string {
		return map[string]string{"src": "/icons/" + file, "sizes": sizes, "type": contentType(file), "purpose": purpose}
	}
	w.Header().Set("Content-Type", "application/manifest+json")
	_ = json.NewEncoder(w).Encode(map[string]any{
		"id": "/", "name": "Voxa", "short_name": "Voxa", "description": "Drive Claude Code by voice",
		"start_url": start, "scope": "/", "display": "standalone", "background_color": "#0e0f13", "theme_color": "#0e0f13",
		"icons": []any{icon("icon.svg", "any", "any"), icon("icon-192.png", "192x192", "any"), icon("icon-512.png", "512x512", "any maskable")},
	})
}

// deviceName is what the laptop calls a new device.
func deviceName(r *http.Request) string {
	first := func(fallback string, marks ...string) string {
		for _, mark := range marks {
			if sign, name, _ := strings.Cut(mark, "="); strings.Contains(r.UserAgent(), sign) {
				return name
			}
		}
		return fallback
	}
	browser := first("Browser", "Firefox/=Firefox", "Edg/=Edge", "Chrome/=Chrome", "Safari/=Safari")
	if entranceOf(r).local {
		browser += " on this computer"
	}
	return first(browser, "iPhone=iPhone", "iPad=iPad", "Android=Android")
}

func readForm(w http.ResponseWriter, r *http.Request, into any) bool {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(formTimeout))
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxFormSize)).Decode(into) != nil {
		refuse(w, http.StatusBadRequest, errors.New("the request is not a small JSON object; reload the page"))
		return false
	}
	return true
}

func refuse(w http.ResponseWriter, status int, err error) {
	sendJSON(w, status, map[string]string{"error": err.Error()})
}

func sendJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}
