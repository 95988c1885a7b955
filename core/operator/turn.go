package operator

import (
	"strings"
	"time"

	"voxa/core/event"
	"voxa/core/operator/engine"
	"voxa/core/operator/spoken"
)

const (
	// turnLife is how long after the person's last word the model may act on it.
	turnLife = 45 * time.Second
	// A request may be put together from this many turns, this recent: "run the tests", "which project?", "the API".
	requestTurns = 4
	requestLife  = 3 * time.Minute
)

// turn is one utterance of the person. It is the licence for whatever the model changes.
type turn struct {
	id   string
	text string
	// began is when the speech did, and gap is how long the operator had then been silent.
	began time.Time
	gap   time.Duration
	// timed is whether the model reported the beginning, which is otherwise the transcript's arrival.
	timed bool
	last  time.Time
	// card is the one that had been read out, or was being read, when the speech began.
	card  string
	early bool

	echo    bool
	replied bool
	closed  bool
	shown   bool
	// accounted is set once a link has ended during this turn.
	accounted bool

	runs     []*run
	dispatch *run
	answer   *run
}

// ears follow the person's speech.
type ears struct {
	turns      []*turn // the latest, oldest first
	speaking   bool
	lastSpeech time.Time
	replyDue   time.Time
	// began is set from the start of speech until its first words, and next holds what was true at that start.
	began time.Time
	next  turn
	// parted is whether the next words belong to a new utterance.
	parted bool
}

func (e *ears) turn() *turn {
	if len(e.turns) == 0 {
		return &turn{closed: true, shown: true, replied: true}
	}
	return e.turns[len(e.turns)-1]
}

func (m *model) hear(out engine.Output) {
	if out.SpeechBegan {
		m.speaking, m.lastSpeech, m.parted = true, m.now, true
		m.began, m.next = m.now, m.newTurn(true)
	}
	if out.Heard != "" {
		m.addWords(out.Heard)
	}
	if out.SpeechEnded {
		m.speaking = false
		if !m.turn().replied || !m.began.IsZero() {
			m.replyDue = m.now.Add(replyPause)
		}
	}
	if out.Generated {
		m.speaking = false // a reply that ran to its end was not spoken over
	}
	if out.Interrupted || out.TurnComplete {
		m.parted = m.parted || m.turn().replied
	}
}

func (m *model) newTurn(timed bool) turn {
	t := turn{id: event.NewID("u"), began: m.now, gap: m.earliestSpeech().Sub(m.playback.end()), timed: timed, card: m.agenda.asked}
	if reading := m.agenda.reading(); reading != "" {
		t.card, t.early = reading, true
	}
	t.early = t.early || t.gap < 0 || m.playback.stalled()
	return t
}

func (m *model) addWords(words string) {
	t := m.turn()
	// Speech that goes on after a breath, before any reply, is the same turn.
	goesOn := !t.replied && !t.echo && m.now.Sub(t.last) < replyPause+speakingTime(words)
	switch {
	case t.closed, m.parted && !goesOn, m.now.Sub(t.last) > turnLife:
		if strings.TrimSpace(words) == "" {
			return
		}
		m.showHeard()
		next := m.next
		if m.began.IsZero() {
			next = m.newTurn(false)
		}
		t = &next
		t.closed = t.began.Before(m.prompted) || m.hearsFragment() // late words from before the news cannot license a reply to it
		m.turns = append(m.turns[max(0, len(m.turns)-requestTurns+1):], t)
	case m.parted:
		words = " " + strings.TrimSpace(words)
	}
	t.text, t.last = spoken.Tail(t.text+words, MaxUtterance), m.now
	m.began, m.parted, m.doubted = time.Time{}, false, false

	gap := t.gap
	if !t.timed {
		gap -= speakingTime(t.text)
	}
	if t.echo = m.playback.echoes(t.text, gap); t.echo {
		return
	}
	if !t.closed {
		m.prompted = time.Time{}
	}
	m.active, m.reads, t.shown = m.now, 0, false
	if !t.replied {
		m.replyDue = m.now.Add(replyPause)
	}
	m.phone.Caption(You, strings.TrimSpace(t.text), false)
}

// replied notes that the model has reacted to the person.
func (m *model) replied() {
	m.turn().replied, m.replyDue = true, time.Time{}
	m.showHeard()
}

func (m *model) showHeard() {
	if t := m.turn(); !t.shown && !t.echo {
		t.shown = true
		m.phone.Caption(You, strings.TrimSpace(t.text), true)
		m.record("The person", strings.TrimSpace(t.text))
	}
}

func (m *model) closeTurn() {
	m.showHeard()
	m.turn().closed = true
}

func (m *model) closeAnsweredTurn() {
	if m.turn().replied {
		m.closeTurn()
	}
}

// openTurn is the turn that the model may act on, if any.
func (m *model) openTurn() *turn {
	if t := m.turn(); !t.closed && !t.echo && m.now.Sub(t.last) < turnLife {
		return t
	}
	return nil
}

// tainted reports whether the model has read Claude's output since a turn began.
func (m *model) tainted(t *turn) bool {
	if !t.timed {
		return m.readAt.After(t.began.Add(-lateTranscript))
	}
	return !m.readAt.Before(t.began)
}

// unspent is what the person has said lately that has not yet gone to Claude or answered a card.
func (m *model) unspent() (utterances []string) {
	for _, t := range m.turns {
		switch {
		case t.dispatch.spent() || t.answer.spent() && t != m.turn():
			utterances = nil
		case !t.echo && m.now.Sub(t.last) < requestLife:
			utterances = append(utterances, strings.TrimSpace(t.text))
		}
	}
	return utterances
}
