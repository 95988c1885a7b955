package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/gate/speech"
)

type approvalArgs struct {
	Decision string `json:"decision" jsonschema:"the person's answer, in their own words"`
	Card     string `json:"card,omitempty" jsonschema:"the card's id; needed only when several are open"`
}

type approvalResult struct {
	Reply
	Answer string `json:"answer"`
}

// Approval is the tool that answers a card with the person's words.
func Approval(cards *card.Desk, events *event.Bus) Tool {
	return New("resolve_approval", Changes, func(ctx context.Context, by Caller, args approvalArgs) (approvalResult, error) {
		c, err := cardMeant(events.State().Cards, args.Card)
		if err != nil {
			return approvalResult{}, err
		}
		answer, clear := speech.Choose(c, args.Decision)
		if !clear {
			var labels []string
			for _, option := range c.Options {
				labels = append(labels, option.ID+", "+option.Label)
			}
			return approvalResult{}, fmt.Errorf("that matches no option, so nothing was chosen; say one of: %s", some(labels, "; "))
		}
		outcome, err := cards.Answer(ctx, c.ID, answer, by.Person)
		return approvalResult{Message: outcome.Message, Answer: outcome.Answer}, err
	})
}

func cardMeant(open []event.Card, id string) (event.Card, error) {
	open = slices.DeleteFunc(open, func(c event.Card) bool { return c.Kind == event.CardPairing || (id != "" && c.ID != id) })
	switch {
	case len(open) == 1:
		return open[0], nil
	case id != "":
		return event.Card{}, card.ErrStale
	case len(open) == 0:
		return event.Card{}, errors.New("nothing is waiting for an answer; ask for the status to see what Claude is doing")
	}
	var list []string
	for _, c := range open {
		list = append(list, fmt.Sprintf("%s (%s: %s)", c.ID, c.Name, c.Title))
	}
	return event.Card{}, fmt.Errorf("several cards are open; name one of %s", some(list, ", "))
}
