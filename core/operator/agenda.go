package operator

import (
	"slices"
	"strings"
	"time"

	"voxa/core/event"
)

const (
	// answerPause is how long other news waits for the answer to a card.
	answerPause = 12 * time.Second
	// maxNews bounds what waits on a line that never pauses. Older results are then only counted.
	maxNews = 200
)

// news is one thing to tell: results, a card, or words of Voxa's own.
type news struct {
	results []event.Result
	// missed marks results from before the call.
	missed bool
	card   *event.Card
	text   string
	// about is the run whose outcome the text is.
	about *run
	// urgent marks a reply to the person, which does not wait for the answer to a card.
	urgent bool
	// ignored counts the times that the voice model was told and stayed silent.
	ignored int
}

// agenda is what a call has to tell, in order, and which card a spoken answer is for.
type agenda struct {
	told    *ledger[struct{}]
	state   event.State
	started bool
	seen    map[string]bool // results and cards that this call has taken up
	waiting []*news
	telling *news

	// asked is the card that was read out last, if nothing since could also be answered with a yes. askedAt is when the reading ended.
	asked   string
	askedAt time.Time
}

func (a *agenda) apply(e event.Event) {
	a.state.Apply(e)
	switch e.Type {
	case event.TypeSnapshot:
		a.addResults(!a.started, a.state.Results...)
		a.started = true
		for _, c := range a.state.Cards {
			a.addCard(c)
		}
	case event.TypeResult:
		a.addResults(false, *e.Result)
	case event.TypeCard:
		a.addCard(*e.Card)
	case event.TypeNotice:
		if len(a.waiting) < maxNews {
			a.waiting = append(a.waiting, &news{text: e.Text})
		}
	}
}

func (a *agenda) firstSight(id string) bool {
	if a.seen[id] {
		return false
	}
	if a.seen == nil {
		a.seen = map[string]bool{}
	}
	a.seen[id] = true
	return true
}

func (a *agenda) addResults(missed bool, results ...event.Result) {
	results = slices.DeleteFunc(slices.Clone(results), func(r event.Result) bool {
		_, told := a.told.get(r.ID)
		return told || !a.firstSight(r.ID)
	})
	switch last := len(a.waiting) - 1; {
	case len(results) == 0:
	case last >= maxNews && a.waiting[last].results != nil:
		a.waiting[last].results = append(a.waiting[last].results, results...)
	default:
		a.waiting = append(a.waiting, &news{results: results, missed: missed})
	}
}

func (a *agenda) addCard(c event.Card) {
	if c.Kind != event.CardPairing && a.firstSight(c.ID) {
		a.waiting = append(a.waiting, &news{card: &c})
	}
}

// takeCard returns a card as news to tell out of turn, so that it is not told again.
func (a *agenda) takeCard(c event.Card) *news {
	a.firstSight(c.ID)
	a.waiting = slices.DeleteFunc(a.waiting, func(n *news) bool { return n.card != nil && n.card.ID == c.ID })
	return &news{card: &c}
}

func (a *agenda) putFirst(n *news) { a.waiting = slices.Insert(a.waiting, 0, n) }

func (a *agenda) holds(n *news) bool {
	return n != nil && (a.telling == n || slices.Contains(a.waiting, n))
}

func (a *agenda) begin(n *news) {
	a.putBack()
	a.telling = n
	if n.card != nil || n.results != nil || strings.Contains(n.text, "?") {
		a.asked = "" // a yes could now be meant for this
	}
}

// reading is the id of the card that is being read out, if one is.
func (a *agenda) reading() string {
	if a.telling == nil || a.telling.card == nil {
		return ""
	}
	return a.telling.card.ID
}

// putBack returns what was being told to the front, since the person has not heard it.
func (a *agenda) putBack() {
	if a.telling != nil {
		a.putFirst(a.telling)
		a.telling = nil
	}
}

// finish ends the telling, and returns the ids of the results in it. A card counts as asked only if it was heard whole.
func (a *agenda) finish(whole bool, now time.Time) (results []string) {
	n := a.telling
	if a.telling = nil; n == nil {
		return nil
	}
	if n.card != nil && whole {
		a.asked, a.askedAt = n.card.ID, now
	}
	for _, r := range n.results {
		results = append(results, r.ID)
	}
	return results
}

// nextNews begins the next telling, if one is due. Call it only at a pause.
func (c *Call) nextNews() *news {
	a := &c.agenda
	for a.telling == nil && len(a.waiting) > 0 {
		n := a.waiting[0]
		if _, open := c.op.cards.Get(a.asked); open && !n.urgent && !c.passed(a.askedAt.Add(answerPause)) {
			return nil
		}
		a.waiting = a.waiting[1:]
		if n.card != nil {
			if _, open := c.op.cards.Get(n.card.ID); !open {
				continue
			}
		}
		a.begin(n)
		return n
	}
	return nil
}
