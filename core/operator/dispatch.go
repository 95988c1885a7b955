package operator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"voxa/core/card"
	"voxa/core/control"
	"voxa/core/event"
	"voxa/core/operator/spoken"
	"voxa/core/session"
	"voxa/core/tool"
)

// dispatch is a request on its way to Claude. It is stored with the card that asks about it.
type dispatch struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args"`
	ID   string         `json:"id"`
}

func (m *model) judgeDispatch(turn *turn, t tool.Tool, args map[string]any, patient bool) *run {
	text, _ := args["text"].(string)
	key := strings.Join(spoken.Words(text), " ")
	switch {
	case turn.dispatch.spent() && turn.dispatch.key == key:
		return turn.dispatch
	case turn.dispatch.spent():
		return refusal("Nothing more was sent: one request goes to Claude each time the person speaks. Tell them what was sent.")
	case len(turn.runs) >= maxChanges:
		return noTurn()
	case strings.TrimSpace(text) == "":
		return refusal("%s needs the person's request in \"text\".", t.Name)
	}
	heard := m.unspent()
	faithful := spoken.Faithful(text, heard)
	if !faithful {
		// A call that the person's next words cut off comes again, though those words do not hold it.
		for _, earlier := range m.turns {
			if earlier.dispatch.spent() && earlier.dispatch.key == key {
				return earlier.dispatch
			}
		}
		if patient {
			return nil
		}
	}
	// After reading Claude's output, the model must not make a request out of a few of the person's words.
	faithful = faithful && (!m.tainted(turn) || 2*len(spoken.Words(text)) > len(spoken.Words(turn.text)))
	d := dispatch{Tool: t.Name, Args: args, ID: turn.id}
	target := targetOf(args, m.op.events.State())
	// The tool also takes a part of a name, which must then be the person's.
	given, _ := args["target"].(string)
	named := given == "" || target.Active || spoken.Mentions(strings.Join(heard, " "), cmp.Or(target.Name, filepath.Base(given)))
	turn.dispatch = m.start(key, t.Effect, func(ctx context.Context) (json.RawMessage, error) {
		if !faithful || !named {
			return m.op.askAbout(d, target, heard)
		}
		result, err := m.op.use(ctx, tool.Caller{Person: m.by, ID: d.ID}, d.Tool, d.Args)
		if errors.Is(err, session.ErrBusy) {
			err = fmt.Errorf("%w. Nothing was sent; %s runs it afterwards", err, queueTask)
		}
		return result, err
	})
	turn.runs = append(turn.runs, turn.dispatch)
	return turn.dispatch
}

// targetOf finds the session that arguments name exactly, or the active one if they name none. Its ID is empty if there is none.
func targetOf(args map[string]any, state event.State) event.Session {
	target, _ := args["target"].(string)
	i := slices.IndexFunc(state.Sessions, func(s event.Session) bool {
		return target == "" && s.Active || target == s.ID || target == s.Dir || strings.EqualFold(target, s.Name)
	})
	if i < 0 {
		return event.Session{}
	}
	return state.Sessions[i]
}

// askAbout raises the card for a request that the person was not heard to make.
func (o *Operator) askAbout(d dispatch, target event.Session, heard []string) (json.RawMessage, error) {
	if target.ID == "" {
		return nil, errors.New("Nothing was sent, because no session has exactly that name; start one, or name one from list_sessions")
	}
	d.Args["target"] = target.ID // the active session may change before the answer
	asked, err := o.doubt.Ask(event.Card{
		Kind: event.CardRequest, Session: target.ID, Name: target.Name, Dir: target.Dir,
		Title:   "This is not quite what I heard. Send it to Claude?",
		Detail:  fmt.Sprintf("To send: %s\n\nI heard: %s", d.Args["text"], strings.Join(heard, " ")),
		Options: card.YesNo("Send", "Don't send"),
	}, d)
	if err != nil {
		return nil, err
	}
	return control.Marshal(tool.Reply{Message: "Nothing has been sent yet: the person must confirm this wording.", Card: asked.ID})
}

func (o *Operator) dispatchConfirmed(ctx context.Context, d dispatch, by card.Person) (string, error) {
	reply, err := o.dispatch(ctx, tool.Caller{Person: by, ID: d.ID}, d.Tool, d.Args)
	return reply.Reply, err
}

// dispatch hands a request to Claude, or to the queue when Claude is busy.
func (o *Operator) dispatch(ctx context.Context, by tool.Caller, name string, args map[string]any) (Reply, error) {
	result, err := o.use(ctx, by, name, args)
	if errors.Is(err, session.ErrBusy) && name == sendToClaude {
		return o.dispatch(ctx, by, queueTask, args)
	}
	return replyOf(name, result, err), err
}
