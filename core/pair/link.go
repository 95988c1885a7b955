package pair

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/skip2/go-qrcode"
)

const (
	// LinkLife is how long a link or code is good for: enough to install the certificate on the way.
	LinkLife = 15 * time.Minute
	// DevicePath is the socket's path. All else that needs a device's cookie lies under it.
	DevicePath = "/ws"
	// LocalPath is the path of a local link.
	LocalPath = DevicePath + "/pair/local"

	handoverLife = time.Hour
	maxTickets   = 300
	codeLength   = 8
	// codeAlphabet is Crockford's base 32, which has no two letters that look alike.
	codeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
)

type ticketKind int

const (
	confirmed ticketKind = iota // a QR code or typed code; the laptop must say yes
	local                       // for a browser on this machine
	handover                    // from a paired browser to its Home Screen app
)

type ticket struct {
	secret  string
	kind    ticketKind
	parent  string
	expires time.Time
}

// Address is where Voxa's own port can be reached.
type Address struct {
	// Phone is the page that a phone opens first, and Local is the loopback origin.
	Phone, Local string
}

// Link invites one new device. Each of URL, LocalURL and Code works once.
type Link struct {
	URL string `json:"url"`
	// LocalURL is for a browser on this machine, and needs no confirmation.
	LocalURL string `json:"local_url"`
	// Code can be typed into the page instead of opening URL.
	Code    string    `json:"code"`
	Expires time.Time `json:"expires"`
}

// SetHome says where links point by default. It is asked for each link, as the laptop moves between networks.
func (r *Registry) SetHome(address func() Address) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.home = address
}

// Prefer makes links point to an origin, until undo is called.
func (r *Registry) Prefer(origin string) (undo func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.origins = append(r.origins, &origin)
	r.notify()
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.origins = slices.DeleteFunc(r.origins, func(o *string) bool { return o == &origin })
		r.notify()
	}
}

// Address is where links point now.
func (r *Registry) Address() Address {
	r.mu.Lock()
	defer r.mu.Unlock()
	address := r.home()
	if n := len(r.origins); n > 0 {
		address.Phone = *r.origins[n-1] + "/"
	}
	return address
}

// NewLink makes an invitation. Earlier ones stay good until they expire.
func (r *Registry) NewLink() Link {
	address := r.Address()
	r.mu.Lock()
	defer r.mu.Unlock()
	expires := time.Now().Add(LinkLife)
	code := r.issue(ticket{secret: randomFrom(codeAlphabet, codeLength), expires: expires})
	return Link{
		// A fragment is never sent, so the secret does not cross plain HTTP on the way to the set-up page.
		URL:      address.Phone + "#pair=" + r.issue(ticket{secret: rand.Text(), expires: expires}),
		LocalURL: address.Local + LocalPath + "?key=" + r.issue(ticket{secret: rand.Text(), kind: local, expires: expires}),
		Code:     code[:codeLength/2] + "-" + code[codeLength/2:],
		Expires:  expires,
	}
}

// Handover returns a single-use secret by which a paired browser's Home Screen app,
// which iOS gives storage of its own, pairs without asking again. Such an app gets none.
func (r *Registry) Handover(credential string) (secret string, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	d := r.owner(credential)
	if d == nil || d.Parent != "" {
		return "", false
	}
	expires := time.Now().Add(handoverLife)
	r.dropExpired()
	if i := slices.IndexFunc(r.tickets, func(t ticket) bool { return t.parent == d.ID }); i >= 0 {
		r.tickets[i].expires = expires
		return r.tickets[i].secret, true
	}
	return r.issue(ticket{secret: rand.Text(), kind: handover, parent: d.ID, expires: expires}), true
}

func (r *Registry) issue(t ticket) string {
	r.dropExpired()
	r.tickets = append(r.tickets[max(0, len(r.tickets)-maxTickets+1):], t)
	return t.secret
}

func (r *Registry) dropExpired() {
	// By the wall clock: the monotonic one stands still while a Mac sleeps.
	now := time.Now().Round(0)
	r.tickets = slices.DeleteFunc(r.tickets, func(t ticket) bool { return now.After(t.expires) })
}

// randomFrom is unbiased for an alphabet whose size divides 256, and near enough for digits.
func randomFrom(alphabet string, length int) string {
	text := make([]byte, length)
	_, _ = rand.Read(text)
	for i, b := range text {
		text[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(text)
}

// PNG draws URL as a QR code that is size pixels wide.
func (l Link) PNG(size int) ([]byte, error) { return qrcode.Encode(l.URL, qrcode.Low, size) }

// Text draws URL as a QR code for a terminal. With colour it is black on white in any
// theme; without, it suits a dark one.
func (l Link) Text(colour bool) (string, error) {
	code, err := qrcode.New(l.URL, qrcode.Low)
	if err != nil {
		return "", err
	}
	if !colour {
		return code.ToSmallString(false), nil
	}
	var text strings.Builder
	for line := range strings.Lines(code.ToSmallString(true)) {
		text.WriteString("\x1b[38;5;16;48;5;231m" + strings.TrimSuffix(line, "\n") + "\x1b[0m\n")
	}
	return text.String(), nil
}
