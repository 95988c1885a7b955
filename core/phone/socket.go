package phone

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"

	"voxa/core/card"
	"voxa/core/control"
	"voxa/core/event"
	"voxa/core/operator"
	"voxa/core/pair"
)

const (
	// silenceLimit ends a link that has stalled. A hidden page may send its heartbeat only once a minute.
	silenceLimit = 150 * time.Second
	// closeGrace is how long a phone has to learn why its socket is closing.
	closeGrace = time.Second
	maxPending = 64
	idWithin   = 256
)

// socket is one open page.
type socket struct {
	*Server
	conn   *websocket.Conn
	device pair.Device
	origin string
	// ctx ends with the link, and cut ends it.
	ctx context.Context
	cut context.CancelFunc

	handset *handset
	// pending counts the messages being worked on, and spoken is closed when the latest Say or Heard is done.
	pending chan struct{}
	spoken  chan struct{}
	// opened is the session that this page's latest run of words made active. Only the Say whose turn it is uses it.
	opened string

	mu   sync.Mutex // guards call
	call *operator.Call
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	ctx, cut := context.WithCancel(r.Context())
	defer cut()
	ctx, device, err := s.Pairing.Connect(ctx, s.credential(r))
	if err != nil {
		refuse(w, http.StatusUnauthorized, err)
		return
	}
	if !sameOrigin(r, entranceOf(r)) {
		refuse(w, http.StatusForbidden, errOrigin)
		return
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the origin is checked above
	if err != nil {
		return
	}
	conn.SetReadLimit(-1) // read applies the limit, so that it can explain
	k := &socket{
		Server: s, conn: conn, device: device, origin: entranceOf(r).origin, ctx: ctx, cut: cut,
		handset: newHandset(cut), pending: make(chan struct{}, maxPending), spoken: make(chan struct{}),
	}
	close(k.spoken)
	k.run()
}

func (k *socket) run() {
	// Reads and writes get a context of their own, since ending theirs drops the link without a word.
	wire, drop := context.WithCancel(context.Background())
	var parts sync.WaitGroup
	parts.Go(func() {
		defer drop()
		<-k.ctx.Done()
		k.hangup()
		k.Alerts.Gone(k.device.ID)
		defer time.AfterFunc(closeGrace, drop).Stop()
		if errors.Is(context.Cause(k.ctx), pair.ErrUnpaired) {
			_ = k.conn.Close(CloseUnpaired, "this device was revoked")
		}
		_ = k.conn.CloseNow()
	})
	k.send(Down{Type: Hello, Hello: &Greeting{
		Device: k.device.Name, Voice: k.Operator.HasVoice(), Home: k.UserHome,
		PushKey: k.Alerts.PublicKey(), Muted: k.Alerts.Muted(), Version: pageVersion(),
	}})
	parts.Go(func() { _ = k.Events.Follow(k.ctx, k.forward) })
	parts.Go(func() {
		k.handset.drain(k.ctx, func(next item) {
			if next.message != nil {
				k.send(*next.message)
			} else {
				k.write(websocket.MessageBinary, next.pcm)
			}
		})
	})
	k.read(wire)
	k.cut()
	parts.Wait()
}

func (k *socket) read(wire context.Context) {
	stalled := time.AfterFunc(silenceLimit, k.cut)
	defer stalled.Stop()
	for {
		kind, reader, err := k.conn.Reader(wire)
		var frame bytes.Buffer
		if err == nil {
			_, err = frame.ReadFrom(io.LimitReader(reader, MaxFrame+1))
		}
		if err != nil || k.ctx.Err() != nil {
			return
		}
		stalled.Reset(silenceLimit)
		var up Up
		switch {
		case frame.Len() > MaxFrame:
			// With the id, which the page puts first, it stops waiting for this message and sending it again.
			id := gjson.GetBytes(frame.Bytes()[:idWithin], "id").Str
			k.send(Down{Type: Reply, ID: id, Error: fmt.Sprintf("a message is over the limit of %d MB, so it was dropped; send less", MaxFrame>>20)})
			_, _ = io.Copy(io.Discard, reader)
		case kind == websocket.MessageBinary && frame.Len()%2 != 0:
			k.send(Down{Type: Reply, Error: "an audio frame ends in half a sample, so it was dropped; send 16-bit samples"})
		case kind == websocket.MessageBinary:
			k.onCall(func(call *operator.Call) { call.Hear(frame.Bytes()) })
		case json.Unmarshal(frame.Bytes(), &up) != nil:
			k.send(Down{Type: Reply, ID: up.ID, Error: "a message is malformed, so it was dropped; reload the page"})
		default:
			k.handle(up)
		}
	}
}

// forward sends an event. Cards that confirm a new phone stay on the laptop.
func (k *socket) forward(e event.Event) error {
	isPairing := func(c event.Card) bool { return c.Kind == event.CardPairing }
	if e.Card != nil && isPairing(*e.Card) {
		return nil
	}
	if e.State != nil {
		e.Cards = slices.DeleteFunc(e.Cards, isPairing) // a snapshot is its reader's own
	}
	k.send(Down{Type: Event, Event: &e, HTML: eventHTML(e)})
	return nil
}

func (k *socket) send(message Down) {
	data, err := control.Marshal(message)
	if err != nil {
		data, _ = control.Marshal(Down{Type: Reply, ID: message.ID, Error: err.Error()})
	}
	k.write(websocket.MessageText, data)
}

// write blocks for as long as this phone is slow. Closing the socket releases it.
func (k *socket) write(kind websocket.MessageType, data []byte) {
	if k.ctx.Err() == nil && k.conn.Write(context.Background(), kind, data) != nil {
		k.cut()
	}
}

func (k *socket) person(via card.Via) card.Person {
	return card.Person{Via: via, Device: k.device.Name}
}
