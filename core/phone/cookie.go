package phone

import (
	"net/http"
	"time"

	"voxa/core/pair"
)

// cookieLife is the longest that browsers allow. Each visit renews it.
const cookieLife = 400 * 24 * time.Hour

// hostCookie goes with every request to the host, on any port. Its name has Voxa's id for that reason.
// The __Host- prefix stops a sibling host, such as a stranger's on the same relay, from setting it.
func (s *Server) hostCookie(from entrance) *http.Cookie {
	cookie := &http.Cookie{Name: "voxa-" + s.Pairing.ID, Path: "/", HttpOnly: true, Secure: !from.local, SameSite: http.SameSiteStrictMode}
	if cookie.Secure {
		cookie.Name = "__Host-" + cookie.Name
	}
	return cookie
}

// deviceCookie is kept to one path where other servers share the host. The __Host- prefix allows no path.
func (s *Server) deviceCookie(from entrance) *http.Cookie {
	cookie := s.hostCookie(from)
	if from.sharesHost() {
		cookie.Name, cookie.Path = "voxa-"+s.Pairing.ID, pair.DevicePath
	}
	return cookie
}

func (s *Server) credential(r *http.Request) string {
	// A browser paired by an earlier version has the host's cookie.
	for _, kind := range []*http.Cookie{s.deviceCookie(entranceOf(r)), s.hostCookie(entranceOf(r))} {
		if cookie, err := r.Cookie(kind.Name); err == nil {
			return cookie.Value
		}
	}
	return ""
}

func (s *Server) setCredential(w http.ResponseWriter, r *http.Request, credential string) {
	from := entranceOf(r)
	if old := s.hostCookie(from); from.sharesHost() && len(r.CookiesNamed(old.Name)) > 0 {
		old.MaxAge = -1
		http.SetCookie(w, old)
	}
	cookie := s.deviceCookie(from)
	cookie.Value, cookie.MaxAge = credential, int(cookieLife.Seconds())
	http.SetCookie(w, cookie)
}
