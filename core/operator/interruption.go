package operator

import (
	"slices"
	"time"
)

// This file keeps a broken link from swallowing what the person said.

const (
	askAgain = "The line broke for a moment. If you had just asked for something, please say it again."
	// backlogReplay is how soon after a link comes up the model reports the audio that waited for it.
	backlogReplay = 2 * time.Second
)

// accountForWords runs as a link ends. The next one knows nothing of an unanswered turn,
// so the person is told what was done on it, or asked to repeat it.
func (m *model) accountForWords() {
	missed := !m.unheardSince.IsZero() || !m.began.IsZero() && m.replyDue.After(m.now)
	var done []*run
	if t := m.openTurn(); t != nil && !t.accounted {
		t.accounted = true
		if !m.generated || len(m.proposals) > 0 {
			done = slices.DeleteFunc(append(slices.Clone(t.runs), t.answer), func(r *run) bool { return !r.spent() })
			missed = missed || len(done) == 0 || slices.ContainsFunc(m.proposals, func(p *proposal) bool { return p.run == nil })
		}
	}
	if missed || m.speaking {
		m.apologise(m.speaking)
	}
	for _, r := range slices.Backward(done) {
		if r.done {
			m.tellOutcome(r)
		}
	}
}

// apologise asks for the person's words again. midSentence says that the rest of them may still come.
func (m *model) apologise(midSentence bool) {
	if !m.agenda.holds(m.apology) {
		m.apology, m.midSentence = &news{text: askAgain, urgent: true}, false
		m.agenda.putFirst(m.apology)
	}
	m.midSentence = m.midSentence || midSentence
}

// tellOutcome says what came of a change that the model will not report. A card speaks for itself.
func (m *model) tellOutcome(r *run) {
	if r.card == "" {
		m.agenda.putFirst(&news{text: replyOf("", r.result, r.err).Reply, about: r, urgent: true})
	}
}

// hearsFragment reports whether words that come now may be the end of a sentence whose beginning was lost.
func (m *model) hearsFragment() bool { return m.midSentence && m.agenda.holds(m.apology) }

// earliestSpeech is the earliest that speech reported now can have begun.
func (m *model) earliestSpeech() time.Time {
	if !m.wentDown.IsZero() && m.now.Sub(m.line.since) < backlogReplay {
		return m.wentDown
	}
	return m.now
}
