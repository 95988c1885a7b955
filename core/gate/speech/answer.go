package speech

import (
	"slices"
	"strings"

	"voxa/core/event"
)

// Decision is what an utterance does to a permission.
type Decision string

// The decisions.
const (
	Yes     Decision = "yes"
	Always  Decision = "always"
	Decline Decision = "decline"
)

// maxAnswer is the length in bytes past which an utterance is not a plain answer.
const maxAnswer = 2000

// Decide judges an answer to a card that offers yes, always and no, in that order.
// It approves only when the whole utterance approves.
func Decide(text string) Decision {
	answer, _ := Choose(event.Card{Options: []event.Option{{ID: event.Yes}, {ID: event.Always}, {ID: event.No}}}, text)
	if answer.Is(event.No) {
		return Decline
	}
	return Decision(answer.Options[0])
}

// IsAnswer reports whether the whole utterance is a clear yes, always or no.
func IsAnswer(text string) bool {
	return slices.ContainsFunc(readings(text, nil), func(r reading) bool { return r.decision() != "" && len(r.numbers)+len(r.labels) == 0 })
}

// A reading is an utterance of which one language knows every word.
type reading struct {
	said replies
	// firm means that one of its phrases approves and can mean nothing else.
	firm bool
	// numbers and labels are the options that it names.
	numbers []sense
	labels  []int
}

// decision is an option id, or empty when the words say nothing or contradict themselves.
func (r reading) decision() string {
	yes, no := r.said&(sayYes|sayAlways) != 0, r.said&sayNo != 0
	forever := r.said&(sayAlways|lasting) != 0
	switch {
	case r.said&(last|every|both|ownWords) != 0, r.said&(option|padding) != 0 && len(r.numbers)+len(r.labels) == 0:
		return ""
	case no && !yes:
		return event.No
	case no || !yes || forever && r.said&once != 0:
		return ""
	case forever:
		return event.Always
	}
	return event.Yes
}

// onlyAcknowledges finds "oh, okay" and "that's all right, thanks".
func (r reading) onlyAcknowledges() bool {
	return r.said&mild != 0 && r.said&softening != 0 && !r.firm && r.said&(sayAlways|lasting|sayNo) == 0 && len(r.numbers)+len(r.labels) == 0
}

// readings reads text in each language that it could be in. A question, or a phrase that any of them finds unclear, has none.
func readings(text string, labels *lexicon) (list []reading) {
	if len(text) > maxAnswer || isSpanishCondition(text) {
		return nil
	}
	text = fold(text)
	if strings.Contains(text, "?") || strings.HasSuffix(text, ". .") { // a voice that trails off has not finished
		return nil
	}
	for _, l := range candidates(text) {
		r, whole := l.readAnswer(text, labels)
		if whole && (r.said&(unclear|joining) != 0 || r.onlyAcknowledges()) {
			return nil
		}
		if whole {
			list = append(list, r)
		}
	}
	return list
}

// isSpanishCondition tells "si está bien" (if it is fine) from "sí, está bien", which fold would make the same.
func isSpanishCondition(text string) bool {
	text = " " + strings.ToLower(text)
	return slices.ContainsFunc(strings.Split("es|puede|todo|me |no |lo |se |tú |tu |va |sale|sigue|contin|procede|corre |ejecuta |acepto|apruebo|confirmo", "|"), func(next string) bool { return strings.Contains(text, " si "+next) })
}

func (l *language) readAnswer(text string, labels *lexicon) (r reading, whole bool) {
	for at := 0; at < len(text); {
		if strings.IndexByte(" .,", text[at]) >= 0 {
			at++
			continue
		}
		m := l.answers().longest(text, at)
		if loan := english().answers().longest(text, at); loan.end > m.end {
			m = loan
		}
		for _, prefix := range l.prefixes[:min(len(l.prefixes), 1)] { // Arabic's "and"
			if m.end == 0 && strings.HasPrefix(text[at:], prefix) {
				m = l.answers().longest(text, at+len(prefix))
			}
		}
		// "Option 2" counts, even where a label is "2".
		switch label := labels.longest(text, at); {
		case label.end > 0 && label.end >= m.end && (r.said&option == 0 || m.sense.number == 0 || label.end > m.end):
			r.labels, r.said, at = append(r.labels, int(label.sense.number)-1), r.said&^joining, label.end
			continue
		case m.end == 0:
			return r, false
		case m.sense.number > 0:
			r.numbers = append(r.numbers, m.sense)
		}
		if m.sense.reply&^softening != polite {
			r.said &^= joining
		}
		r.firm = r.firm || m.sense.reply&(sayYes|mild) == sayYes
		r.said, at = r.said|m.sense.reply, m.end
	}
	return r, true
}
