package operator

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"voxa/core/event"
	"voxa/core/gate/speech"
	"voxa/core/operator/local"
	"voxa/core/operator/spoken"
	"voxa/core/tool"
)

// settleTime is how long an answer's transcript must have stopped growing: "yes" may go on "but not now".
const settleTime = 300 * time.Millisecond

// hearing is how spoken words stand to the cards.
type hearing struct {
	// card is the one that was read out last.
	card string
	// early is set when the words began before the operator had finished.
	early bool
}

// settles reports whether the words may answer this card. Only a no may come before the card has been heard whole.
func (h hearing) settles(c event.Card, words string) bool {
	return h.card == c.ID && (!h.early || declines(c, words) && speech.IsAnswer(words))
}

func declines(c event.Card, words string) bool {
	answer, clear := speech.Choose(c, words)
	return clear && answer.Is(event.No)
}

// answerable lists the cards that words may answer. A new phone is confirmed only on the laptop.
func answerable(state event.State) []event.Card {
	return slices.DeleteFunc(slices.Clone(state.Cards), func(c event.Card) bool { return c.Kind == event.CardPairing })
}

// pickCard returns the first of the ids that is among the cards, or else the oldest card.
func pickCard(cards []event.Card, ids ...string) event.Card {
	for _, id := range ids {
		if i := slices.IndexFunc(cards, func(c event.Card) bool { return c.ID == id }); i >= 0 {
			return cards[i]
		}
	}
	return cards[0]
}

// judgeAnswer takes from the model only that the person has answered. What they said comes from their transcript.
func (m *model) judgeAnswer(turn *turn, args map[string]any, patient bool) *run {
	if turn.answer != nil {
		return turn.answer
	}
	if patient && (m.speaking || !m.passed(turn.last.Add(settleTime))) {
		return nil
	}
	cards := answerable(m.op.events.State())
	if len(cards) == 0 {
		return refusal("No card is open that can be answered by voice.")
	}
	meant, _ := args["card"].(string)
	asked, words := pickCard(cards, meant, turn.card), turn.text
	heard := hearing{card: turn.card, early: turn.early || m.speaking}
	switch {
	case !m.trusted && !declines(asked, words):
		return refusal("With a hosted voice model, cards cannot be approved by voice. Ask the person to tap the card.")
	case !heard.settles(asked, words):
		return &run{done: true, card: asked.ID, err: errors.New("Nothing was decided, because the person had not yet heard this card to the end.")}
	}
	turn.answer = m.start(asked.ID, tool.Changes, func(ctx context.Context) (json.RawMessage, error) {
		return m.op.use(ctx, tool.Caller{Person: m.by}, resolveApproval, map[string]any{"decision": words, "card": asked.ID})
	})
	return turn.answer
}

// answer gives the words to a card if they are meant for one. heard is nil for typed words, and offered is the card that the last reply asked about.
func (o *Operator) answer(ctx context.Context, by tool.Caller, text string, intent local.Intent, heard *hearing, offered string) (reply Reply, answered bool, err error) {
	state := o.events.State()
	cards, active := answerable(state), local.World{Sessions: state.Sessions}.Active()
	if len(cards) == 0 {
		// In the queue, a yes that came too late would later be taken as the answer to something else.
		if intent.Unmatched && active.Status.Busy() && speech.IsAnswer(text) {
			reply, err = failure(resolveApproval, errors.New("no card is waiting for an answer, and Claude is still working; say it again when it asks"))
		}
		return reply, err != nil, err
	}
	if heard != nil {
		offered = heard.card
	}
	asked := pickCard(cards, offered)
	if !meantFor(asked, text, intent) {
		return Reply{}, false, nil
	}
	settles := asked.ID == offered
	switch {
	case heard != nil:
		settles = heard.settles(asked, text)
	case len(cards) == 1 && offered == "":
		// The card is on their screen. It needs reading out only if the active session has spoken since.
		settles = !slices.ContainsFunc(state.Results, func(r event.Result) bool {
			return r.Session == active.ID && r.Session != asked.Session && r.At.After(asked.At)
		})
	}
	if !settles {
		return Reply{Tool: resolveApproval, Reply: "Hear this first. " + cardWords(asked, state), Card: asked.ID}, true, nil
	}
	result, err := o.use(ctx, tool.Caller{Person: by.Person}, resolveApproval, map[string]any{"decision": text, "card": asked.ID})
	reply = replyOf(resolveApproval, result, err)
	if err == nil && declines(asked, text) && !speech.IsAnswer(text) && !isLabel(asked, text) {
		reply = o.passOnRest(ctx, by, text, asked, reply)
	}
	return reply, true, err
}

// passOnRest deals with words that turned a card down and said more: "no, use pnpm instead".
func (o *Operator) passOnRest(ctx context.Context, by tool.Caller, text string, asked event.Card, declined Reply) Reply {
	if !claudeAsks(asked) || !local.RefusesAndGoesOn(text) {
		declined.Reply += " I took that as a no, and passed none of it to Claude."
		return declined
	}
	sent, _ := o.dispatch(ctx, by, sendToClaude, map[string]any{"text": text, "target": asked.Session}) // the reply holds any failure
	declined.Reply, declined.Card = declined.Reply+" "+sent.Reply, sent.Card
	return declined
}

func claudeAsks(c event.Card) bool {
	return !slices.Contains([]event.CardKind{event.CardRequest, event.CardGit, event.CardConfirm}, c.Kind)
}

func isLabel(c event.Card, text string) bool {
	return slices.ContainsFunc(c.Options, func(o event.Option) bool { return slices.Equal(spoken.Words(o.Label), spoken.Words(text)) })
}

func meantFor(c event.Card, text string, intent local.Intent) bool {
	switch {
	case isLabel(c, text):
		return true
	case intent.Tool == "stop_claude":
		// "Stop" is for Claude if Claude is asking, and otherwise turns the card down.
		return speech.IsAnswer(text) && (!claudeAsks(c) || !local.SaysStop(text))
	case c.Kind == event.CardQuestion:
		answer, clear := speech.Choose(c, text)
		return len(answer.Options) > 0 || intent.Unmatched && (clear || local.Responds(text))
	}
	answer, _ := speech.Choose(c, text)
	approves := len(answer.Options) > 0 && !answer.Is(event.No)
	if !intent.Unmatched && approves {
		// "Push it" approves a push, but not whatever else is waiting.
		return local.Responds(text) || c.Kind == event.CardGit && strings.HasPrefix(intent.Tool, "git_") && slices.Contains(spoken.Words(c.Title), strings.TrimPrefix(intent.Tool, "git_"))
	}
	return intent.Unmatched && (approves || speech.IsAnswer(text) || local.Responds(text))
}
