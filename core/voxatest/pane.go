package voxatest

import (
	"encoding/json"
	"fmt"
	"strings"

	"voxa/core/event"
)

// Pane is a tmux pane as the person at the keyboard has it.
type Pane struct {
	home       *Home
	Socket, ID string
}

// OpenClaude starts Claude as a person would: from a shell, in a tmux of their own.
func (h *Home) OpenClaude(socket, dir string, flags ...string) Pane {
	h.T.Helper()
	p := h.StartClaude(socket, dir, flags...)
	p.Shows("❯")
	return p
}

// StartClaude is OpenClaude without the wait for its first screen.
func (h *Home) StartClaude(socket, dir string, flags ...string) Pane {
	h.T.Helper()
	p := Pane{home: h, Socket: socket}
	p.ID = h.Tmux(socket, "new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "100", "-y", "40", "-c", dir, "bash", "--norc", "--noprofile")
	p.Type(strings.Join(append([]string{h.Path("bin", "claude")}, flags...), " ") + "\r")
	return p
}

// Pane finds the pane of a managed session.
func (v *Voxa) Pane(id string) Pane {
	v.T.Helper()
	var session event.Session
	Must(v.T, json.Unmarshal([]byte(v.Call("list_sessions", nil).Get(fmt.Sprintf(`sessions.#(id==%q)`, id)).Raw), &session))
	return v.PaneOf(session)
}

// PaneOf is Pane for a session's description.
func (h *Home) PaneOf(session event.Session) Pane {
	h.T.Helper()
	return Pane{home: h, Socket: "voxa", ID: h.Tmux("voxa", "list-panes", "-t", session.Watch[len(session.Watch)-1], "-F", "#{pane_id}")}
}

// Type presses keys, given as the bytes that they send.
func (p Pane) Type(keys string) {
	p.home.T.Helper()
	p.home.Tmux(p.Socket, append([]string{"send-keys", "-t", p.ID, "-H"}, strings.Fields(fmt.Sprintf("% x", keys))...)...)
}

// Screen is the pane's text.
func (p Pane) Screen() string { return p.home.Tmux(p.Socket, "capture-pane", "-p", "-t", p.ID) }

// Shows waits until the pane shows text.
func (p Pane) Shows(text string) {
	p.home.T.Helper()
	Eventually(p.home.T, "the pane shows "+text, func() bool { return strings.Contains(p.Screen(), text) })
}
