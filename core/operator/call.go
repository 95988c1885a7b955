package operator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"voxa/core/card"
	"voxa/core/config"
	"voxa/core/event"
	"voxa/core/journal"
	"voxa/core/operator/engine"
)

const (
	// micBacklog is how many frames wait for a link: 10 s or more.
	micBacklog = 512
	// maxFrame is 100 ms. A phone sends 20 to 40, and anything longer is split.
	maxFrame = 3200
	// halfDuplexTail is how long the microphone stays shut after playback, with barge-in off.
	halfDuplexTail = 700 * time.Millisecond
)

// hangup is why a call ended, in a sentence for the person.
type hangup string

func (h hangup) Error() string { return string(h) }

// Call is one conversation. Its methods are safe for concurrent use, and do nothing once it has ended.
type Call struct {
	op       *Operator
	by       card.Person
	phone    Handset
	settings config.Voice

	ctx    context.Context
	cancel context.CancelCauseFunc
	done   chan struct{}
	inbox  chan func()
	mic    chan engine.Input
	// deafUntil is a time.Time; it is how the loop shuts the microphone in half duplex.
	deafUntil atomic.Value
	// overflowed is set when speech found the backlog full.
	overflowed atomic.Bool

	// Only the loop touches what follows.
	model      *model // nil when the local operator has the call
	agenda     agenda
	playback   playback
	acting     int      // utterances that the local operator is acting on
	unrecorded []string // results that have been told, but perhaps not played
	state      CallState
	shown      CallState
	tokens     int
	now        time.Time
	wake       time.Time
}

func newCall(ctx context.Context, op *Operator, by card.Person, phone Handset, settings config.Voice) *Call {
	c := &Call{
		op: op, by: by, phone: phone, settings: settings, state: CallState{BargeIn: settings.BargeIn},
		done: make(chan struct{}), inbox: make(chan func(), 64), mic: make(chan engine.Input, micBacklog),
	}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	c.agenda.told = op.told
	c.deafUntil.Store(time.Time{})
	return c
}

// Hear takes a frame from the microphone: PCM16 at 16 kHz. It copies the frame, and never blocks.
func (c *Call) Hear(pcm16k []byte) {
	if time.Now().Before(c.deafUntil.Load().(time.Time)) {
		return
	}
	for frame := range slices.Chunk(pcm16k[:len(pcm16k)&^1], maxFrame) {
		c.toMic(engine.Input{Audio: slices.Clone(frame)})
	}
}

// Pause says that the microphone has stopped: it is muted, or push-to-talk was released.
func (c *Call) Pause() { c.toMic(engine.Input{AudioEnd: true}) }

func (c *Call) toMic(in engine.Input) {
	select {
	case c.mic <- in:
	default:
		if isLoud(in.Audio) {
			c.overflowed.Store(true)
		}
	}
}

// Playing reports whether the phone's player or speech synthesis is sounding.
func (c *Call) Playing(sounding bool) {
	c.post(func() {
		c.playback.report(sounding, c.now)
		c.recordTold()
	})
}

// Hangup ends the call.
func (c *Call) Hangup() { c.end("") }

// Done is closed when the call has ended, after its last State.
func (c *Call) Done() <-chan struct{} { return c.done }

func (c *Call) end(reason string) { c.cancel(hangup(reason)) }

// post has the loop run change.
func (c *Call) post(change func()) {
	select {
	case c.inbox <- change:
	case <-c.ctx.Done():
	}
}

// passed reports whether a moment has come. If not, the loop will look again then.
func (c *Call) passed(moment time.Time) bool {
	if !moment.After(c.now) {
		return true
	}
	if moment.Before(c.wake) {
		c.wake = moment
	}
	return false
}

// run is the loop. After each change it does whatever has become due.
func (c *Call) run() {
	defer close(c.done)
	defer context.AfterFunc(c.op.ctx, func() { c.end("Voxa has stopped.") })()
	c.now = time.Now()
	c.op.events.Publish(event.Event{Type: event.TypeCall, Live: true})
	c.op.work.Go(func() {
		_ = c.op.events.Follow(c.ctx, func(e event.Event) error {
			if e.Type != event.TypeOutput {
				c.post(func() { c.agenda.apply(e) })
			}
			return nil
		})
	})
	alarm := time.NewTimer(time.Hour)
	defer alarm.Stop()
	for c.ctx.Err() == nil {
		c.wake = c.now.Add(time.Hour)
		c.advance()
		alarm.Reset(time.Until(c.wake))
		change := func() {}
		select {
		case change = <-c.inbox:
		case <-alarm.C:
		case <-c.ctx.Done():
		}
		c.now = time.Now()
		change()
	}
	c.finish()
}

func (c *Call) advance() {
	if c.model != nil {
		c.model.advance()
	}
	if c.model == nil {
		c.advanceLocally()
	}
	if !c.settings.BargeIn {
		c.deafUntil.Store(c.playback.end().Add(halfDuplexTail))
	}
	c.state.Mode, c.state.Phase = ModeLocal, Listening
	if c.model != nil {
		c.state.Mode = ModeGemini
	}
	switch {
	case c.sounding():
		c.state.Phase = Speaking
	case c.acting > 0 || c.model != nil && c.model.thinking():
		c.state.Phase = Thinking
	}
	if c.state != c.shown {
		c.shown = c.state
		c.phone.State(c.state)
	}
}

func (c *Call) sounding() bool { return !c.passed(c.playback.end()) }

func (c *Call) flush() {
	c.playback.flush(c.now)
	c.phone.Flush()
}

// finishTelling ends the news that was being told.
func (c *Call) finishTelling(whole bool) {
	c.unrecorded = append(c.unrecorded, c.agenda.finish(whole, c.now)...)
	c.recordTold()
}

// recordTold waits for the phone to have played the results. If it never does, the next call tells them.
func (c *Call) recordTold() {
	if len(c.unrecorded) > 0 && !c.playback.stalled() {
		c.op.work.Go(c.op.told.add(struct{}{}, c.unrecorded...))
		c.unrecorded = nil
	}
}

func (c *Call) finish() {
	reason, ended := errors.AsType[hangup](context.Cause(c.ctx))
	if byThePerson := ended && reason == ""; !byThePerson && c.sounding() {
		c.agenda.putBack() // it was cut off, so the next call tells it
	}
	if c.model != nil {
		c.model.close()
	} else if !c.playback.awaited {
		c.finishTelling(false)
	}
	c.state.Phase, c.state.Reason = Ended, strings.TrimSpace(string(reason)+" "+c.cost())
	if c.tokens > 0 {
		c.op.journal.Add(journal.Entry{Kind: "call", Text: fmt.Sprintf("%s It used %d tokens.", c.state.Reason, c.tokens)})
	}
	c.op.events.Publish(event.Event{Type: event.TypeCall})
	c.phone.State(c.state)
}

func (c *Call) cost() string {
	switch {
	case c.state.USD == 0:
		return ""
	case c.state.USD < 0.01:
		return "The call's own cost is under a cent."
	}
	return fmt.Sprintf("The call's own cost is about $%.2f.", c.state.USD)
}
