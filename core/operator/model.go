package operator

import (
	"errors"
	"slices"
	"strings"
	"time"

	"voxa/core/event"
	"voxa/core/operator/engine"
	"voxa/core/operator/local"
	"voxa/core/operator/spoken"
	"voxa/core/secret"
)

const (
	// replyPatience is how long the model may be silent when it owes something, before its link counts as dead.
	replyPatience = 12 * time.Second
	// replyPause is how long after the person's words news waits for a reply; the model may choose to give none.
	replyPause = 3 * time.Second
	// longestSpeech bounds the wait for the end of the person's speech.
	longestSpeech = time.Minute
	// longestWait is how long a silent call stays up because Claude is working.
	longestWait = 30 * time.Minute
	// historySize is how many bytes of the call a fresh start is told.
	historySize = 6000
	// maxIgnored is how often the model may stay silent on news, before the browser's voice tells it.
	maxIgnored = 2
)

// model is the part of a call that a voice model has. Only the call's loop touches it.
type model struct {
	*Call
	engine  engine.Engine
	trusted bool

	line       *line
	lastClosed <-chan struct{}
	connected  bool // ever
	handle     string
	failures   int
	redial     time.Time
	wentDown   time.Time
	// apology asks for words that a link lost, and midSentence is whether it ended during them.
	apology     *news
	midSentence bool

	ears
	proposals []*proposal
	// reads counts the tools run since the person last spoke.
	reads int
	// readAt is when the model last asked for Claude's output.
	readAt time.Time

	// The model's turn.
	replying bool
	// replyingToNews is set when nothing but news prompted this turn.
	replyingToNews bool
	interrupted    bool
	spoke          bool
	generated      bool
	said           string
	// prompted is when the model was last given news; zero once the person has spoken since.
	prompted time.Time
	// owedSince is when the model was last heard from or given something to answer.
	owedSince time.Time
	// unheardSince is when the microphone turned loud with no reaction. doubted is set once that has cost a link.
	unheardSince time.Time
	doubted      bool
	// byBrowser is set while the browser's voice tells what the model would not.
	byBrowser bool

	// active is when something last happened on the call.
	active  time.Time
	working bool
	history string
}

func newModel(c *Call, voice engine.Engine, trusted bool) *model {
	return &model{Call: c, engine: voice, trusted: trusted, active: time.Now()}
}

func (m *model) thinking() bool { return !m.up() || len(m.proposals) > 0 }

func (m *model) receive(out engine.Output) {
	m.unheardSince = time.Time{}
	m.hear(out)
	if out.Interrupted {
		if m.byBrowser {
			m.finishTelling(!m.sounding())
			m.byBrowser = false
		}
		m.interrupted = true
		m.flush()
		m.settleTelling(false)
	}
	if len(out.Audio) > 0 || out.Said != "" {
		m.voice(out)
	}
	for _, call := range out.Calls {
		m.propose(call)
	}
	m.withdraw(func(p *proposal) bool { return slices.Contains(out.Cancelled, p.ID) })
	m.generated = m.generated || out.Generated
	if out.TurnComplete {
		m.completeTurn()
	}
	if out.Resume != "" {
		m.handle = out.Resume
	}
	if out.GoAway > 0 {
		m.line.leaveBy = m.now.Add(out.GoAway - time.Second)
	}
	m.tokens, m.state.USD = m.tokens+out.Tokens, m.state.USD+out.USD
}

func (m *model) voice(out engine.Output) {
	m.owedSince = m.now
	m.replied()
	if len(out.Audio) > 0 {
		m.replying, m.spoke, m.interrupted = true, true, false
		m.agenda.asked = "" // a yes could now be meant for whatever the model says
		m.playback.play(engine.Length(out.Audio, engine.SpeakerRate), m.now)
		m.phone.Play(out.Audio)
	}
	if out.Said != "" {
		m.said = spoken.Tail(m.said+out.Said, historySize)
		m.playback.remember(out.Said)
		m.phone.Caption(Voxa, strings.TrimSpace(m.said), false)
	}
}

func (m *model) completeTurn() {
	if !m.interrupted && len(m.proposals) == 0 {
		m.failures = 0
		if m.agenda.telling != nil && !m.spoke {
			m.agenda.telling.ignored++
		}
		m.settleTelling(true)
		if m.spoke {
			m.closeAnsweredTurn()
		}
	}
	m.endReply()
}

// settleTelling decides whether the person has heard the news: not if the model made no sound.
func (m *model) settleTelling(whole bool) {
	switch {
	case m.byBrowser:
	case m.spoke:
		m.finishTelling(whole)
	default:
		m.agenda.putBack()
	}
}

func (m *model) endReply() {
	if said := strings.TrimSpace(m.said); said != "" {
		m.phone.Caption(Voxa, said, true)
		m.record("You", said)
		m.playback.remember(" ")
	}
	m.replying, m.replyingToNews, m.interrupted, m.spoke, m.generated, m.said = false, false, false, false, false, ""
}

// forgetTurn lets go of what a link that has gone will never finish.
func (m *model) forgetTurn() {
	m.spoke = m.generated // news that was cut short is told again
	m.settleTelling(false)
	m.accountForWords()
	m.withdraw(func(*proposal) bool { return true })
	m.endReply()
	m.speaking, m.began, m.unheardSince = false, time.Time{}, time.Time{}
}

func (m *model) close() {
	m.showHeard()
	m.hangUp()
}

// record masks first, since the cut could take the beginning off a key.
func (m *model) record(who, text string) {
	m.history = spoken.Tail(m.history+who+": "+secret.Mask(text)+"\n", historySize)
}

func (m *model) expectReply() { m.replying, m.owedSince = true, m.now }

func (m *model) spokenTo() {
	if m.unheardSince.IsZero() && !m.doubted && !m.speaking && !m.sounding() {
		m.unheardSince = m.now
	}
}

func (m *model) advance() {
	if m.up() {
		if m.overflowed.Swap(false) {
			m.apologise(true)
		}
		m.advanceProposals()
		m.tell()
		m.watch()
	}
	if m.model != m {
		return // the local operator has taken over
	}
	if m.line == nil && m.passed(m.redial) {
		m.dial()
	}
	m.hangUpIfIdle()
}

// watch leaves a link that has gone silent or is about to end.
func (m *model) watch() {
	owes := m.replying && len(m.proposals) == 0
	switch {
	case owes && m.passed(later(m.owedSince, m.playback.expected).Add(replyPatience)):
		m.lost(errors.New("no reply"))
	case !m.unheardSince.IsZero() && m.passed(m.unheardSince.Add(replyPatience)):
		m.doubted = true // it may be only noise
		m.lost(errors.New("no reaction to speech"))
	case !m.line.leaveBy.IsZero() && (m.paused() || m.passed(m.line.leaveBy)):
		m.hangUp()
	}
}

// paused reports whether nobody is speaking or about to.
func (m *model) paused() bool {
	return !m.replying && len(m.proposals) == 0 && m.acting == 0 && !m.sounding() &&
		(!m.speaking || m.passed(m.lastSpeech.Add(longestSpeech))) && m.passed(m.replyDue)
}

func (m *model) tell() {
	if !m.paused() || !m.line.leaveBy.IsZero() {
		return
	}
	if t := m.turn(); !t.echo && local.HangsUp(t.text) {
		m.end(goodbye)
		return
	}
	m.finishTelling(true) // anything that the browser's voice was telling
	m.byBrowser = false
	n := m.nextNews()
	if n == nil {
		return
	}
	m.active, m.prompted, m.reads = m.now, m.now, 0
	m.closeTurn()
	if m.byBrowser = n.ignored >= maxIgnored; m.byBrowser {
		m.speak(n)
		return
	}
	m.expectReply()
	m.replyingToNews = true
	m.send(engine.Input{Tell: n.forModel(m.agenda.state)})
}

func (m *model) hangUpIfIdle() {
	patience := time.Duration(m.settings.IdleHangupSeconds) * time.Second
	if patience == 0 {
		return
	}
	working := slices.ContainsFunc(m.agenda.state.Sessions, func(s event.Session) bool { return s.Status == event.Working })
	if m.working && !working {
		m.active = m.now // its result or card is on the way
	}
	if m.working = working; working {
		patience = max(patience, longestWait)
	}
	if m.passed(later(m.active, m.playback.end()).Add(patience)) && len(m.proposals) == 0 {
		m.end("Nobody spoke for a while, so the call has ended.")
	}
}
