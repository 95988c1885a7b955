package operator

import (
	"context"
	"encoding/binary"
	"errors"
	"time"

	"voxa/core/operator/engine"
)

const (
	// A lost link is tried again after firstRetry, and then after twice as long each time.
	firstRetry = 500 * time.Millisecond
	maxTries   = 6
	// maxFirstTries is lower, since nobody waits long for a call to begin.
	maxFirstTries = 2
	// maxResumeTries is how often one handle is offered.
	maxResumeTries = 3
	// steadyLink is how long a link must last for earlier failures to be forgotten.
	steadyLink = 30 * time.Second
	// Microphone audio whose peaks pass loudSample for loudSpell is worth some reaction from the model.
	loudSample = 3000
	loudSpell  = 500 * time.Millisecond
)

// line is one link to the voice model, from dialling to closing.
type line struct {
	close context.CancelFunc
	// closed is closed once the link is.
	closed chan struct{}
	out    chan engine.Input
	// since is when the link came up; zero while dialling.
	since time.Time
	// leaveBy is set when the model has said that the link will end.
	leaveBy time.Time
}

func (m *model) up() bool { return m.line != nil && !m.line.since.IsZero() }

func (m *model) send(in engine.Input) {
	if !m.up() {
		return
	}
	select {
	case m.line.out <- in:
	default:
		m.line.close() // it has stopped reading
	}
}

func (m *model) dial() {
	ctx, cancel := context.WithCancel(m.ctx)
	l := &line{close: cancel, closed: make(chan struct{}), out: make(chan engine.Input, 64)}
	previous, setup := m.lastClosed, m.setup(m.handle)
	m.line, m.lastClosed = l, l.closed
	if setup.Resume == "" {
		l.out <- engine.Input{Context: briefing(m.op.events.State(), m.history)}
	}
	// What an abandoned line still reports is dropped.
	report := func(change func()) {
		m.post(func() {
			if m.line == l {
				change()
			}
		})
	}
	m.op.work.Go(func() {
		if previous != nil {
			<-previous // a resume fails while the old socket is open
		}
		err := m.carry(ctx, l, setup, report)
		close(l.closed)
		report(func() { m.lost(err) })
	})
}

// carry runs a link until it ends. It is off the loop, and reaches it only through report.
func (m *model) carry(ctx context.Context, l *line, setup engine.Setup, report func(func())) error {
	link, err := m.engine.Connect(ctx, setup)
	if err != nil {
		return err
	}
	defer link.Close()
	defer context.AfterFunc(ctx, func() { _ = link.Close() })()
	report(func() { l.since, m.connected = m.now, true })
	m.op.work.Go(func() {
		m.write(ctx, link, l.out, func() { report(m.spokenTo) })
		// Receive knows better why the link ended, so it gets a moment to say.
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
			l.close()
		}
	})
	for {
		out, err := link.Receive()
		if err != nil {
			return err
		}
		report(func() { m.receive(out) })
	}
}

// write is the link's one writer. Text goes before any audio that waits.
func (m *model) write(ctx context.Context, link engine.Link, out <-chan engine.Input, spokenTo func()) {
	var loud time.Duration
	for ctx.Err() == nil {
		var in engine.Input
		select {
		case in = <-out:
		default:
			select {
			case in = <-out:
			case in = <-m.mic:
			case <-ctx.Done():
				return
			}
		}
		if link.Send(in) != nil {
			return
		}
		if isLoud(in.Audio) {
			loud += engine.Length(in.Audio, engine.MicRate)
		}
		if loud >= loudSpell {
			loud = 0
			spokenTo()
		}
	}
}

func isLoud(pcm []byte) bool {
	for ; len(pcm) >= 2; pcm = pcm[2:] {
		if int16(binary.LittleEndian.Uint16(pcm)) > loudSample {
			return true
		}
	}
	return false
}

// hangUp leaves the link. The next is dialled at redial.
func (m *model) hangUp() {
	if m.up() {
		m.wentDown = m.now
	}
	if m.line != nil {
		m.line.close()
		m.line = nil
	}
	m.forgetTurn()
}

func (m *model) lost(err error) {
	failure, known := errors.AsType[*engine.Failure](err)
	if !known {
		failure = &engine.Failure{Kind: engine.Lost, Message: "The voice model cannot be reached; check this computer's network and call again."}
	}
	wasUp := m.up()
	if wasUp && m.now.Sub(m.line.since) > steadyLink {
		m.failures = 0
	}
	m.failures++
	m.hangUp()
	refusedAfresh := failure.Kind == engine.Refused && !wasUp && m.handle == ""
	if failure.Kind == engine.Fatal || refusedAfresh || m.failures >= maxTries || !m.connected && m.failures >= maxFirstTries {
		m.takeOver(failure.Message)
		return
	}
	if failure.Kind == engine.Refused || m.failures > maxResumeTries {
		m.handle = ""
	}
	if !wasUp && failure.Kind == engine.Lost || wasUp && m.failures > 1 {
		m.redial = m.now.Add(firstRetry << (m.failures - 1))
	}
}
