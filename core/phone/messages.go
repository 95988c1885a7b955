package phone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/gate/speech"
	"voxa/core/operator"
	"voxa/core/operator/local"
	"voxa/core/tool"
)

const (
	maxIDLength = 64
	idLetters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
)

// handle runs on the reading goroutine, so whatever can wait goes to another.
func (k *socket) handle(up Up) {
	switch up.Type {
	case Ping:
		k.Alerts.Seen(k.device.ID, up.On)
		k.handset.push(item{message: &Down{Type: Pong}})
	case Hangup:
		k.hangup()
	case Pause:
		k.onCall(func(call *operator.Call) { call.Pause() })
	case Playing:
		k.onCall(func(call *operator.Call) { call.Playing(up.On) })
	case Join:
		k.reply(up, outcome(k.join()))
	case Say, Heard, Answer, Call, Subscribe, Mute, Unpair:
		k.start(up)
	default:
		k.reply(up, Down{Error: fmt.Sprintf("Voxa has no message %.40q; reload the page", up.Type)})
	}
}

// start works on a message in the background. The person's words keep their order; taps do not wait for them.
func (k *socket) start(up Up) {
	if up.ID == "" || len(up.ID) > maxIDLength || strings.Trim(up.ID, idLetters) != "" {
		k.reply(up, Down{Error: fmt.Sprintf("a message's id must be 1 to %d letters, digits, _ or -; reload the page", maxIDLength)})
		return
	}
	select {
	case k.pending <- struct{}{}:
	default:
		k.reply(up, Down{Error: fmt.Sprintf("%d messages are still being worked on; wait for them, then send this again", maxPending)})
		return
	}
	if !k.begin() {
		return
	}
	var earlier, done chan struct{}
	if up.Type == Say || up.Type == Heard {
		earlier, done = k.spoken, make(chan struct{})
		k.spoken = done
	}
	go func() {
		defer k.working.Done()
		defer func() { <-k.pending }()
		if done != nil {
			defer close(done)
			if <-earlier; k.ctx.Err() != nil {
				return // the page sends it again, unless it has been revoked
			}
		}
		// What fails because Voxa is stopping gets no reply, so that the page sends it again.
		if reply := k.perform(k.life, up); k.life.Err() == nil {
			k.reply(up, reply)
		}
	}()
}

func (k *socket) reply(to Up, reply Down) {
	reply.Type, reply.ID = Reply, to.ID
	k.send(reply)
}

func (k *socket) perform(ctx context.Context, up Up) Down {
	by := tool.Caller{Person: k.person(card.ViaPhone), ID: up.ID}
	key := k.device.ID + "/" + up.ID
	switch up.Type {
	case Say:
		return k.say(ctx, by, key, up)
	case Answer:
		return k.replies.once(ctx, key, func() Down {
			result, err := k.Cards.Answer(ctx, up.Card, card.Answer{Options: up.Options, Text: up.Text}, by.Person)
			return outcome(err, Down{Text: result.Message})
		})
	case Heard:
		return k.heard(ctx, up)
	case Call:
		result, err := k.Tools.Call(ctx, by, up.Tool, up.Args)
		return outcome(err, Down{Tool: up.Tool, Result: result, HTML: historyHTML(result)})
	case Subscribe:
		if up.Args == nil {
			return outcome(k.Alerts.Forget(k.device.ID))
		}
		return outcome(k.Alerts.Subscribe(k.device.ID, k.device.Name, k.origin, up.Args))
	case Mute:
		err := k.Alerts.Mute(up.Text, up.On)
		muted, _ := json.Marshal(k.Alerts.Muted())
		return outcome(err, Down{Result: muted})
	default:
		_, err := k.Pairing.Revoke(k.device.ID)
		return outcome(err)
	}
}

// outcome is the reply for an error or, without one, success.
func outcome(err error, success ...Down) Down {
	if err != nil {
		return Down{Error: err.Error()}
	}
	return append(success, Down{})[0]
}

func (k *socket) say(ctx context.Context, by tool.Caller, key string, up Up) Down {
	if up.Seen == nil || !up.Seen.Behind {
		k.opened = ""
	}
	reply := k.replies.once(ctx, key, func() Down {
		if err := overtaken(k.Events.State(), by.ID, up.Text, up.Seen, k.opened); err != nil {
			return outcome(err)
		}
		return operatorReply(k.Operator.Say(ctx, by, up.Text))
	})
	if local.Opens(reply.Tool) {
		k.opened = gjson.GetBytes(reply.Result, "session").Str
	}
	return reply
}

func operatorReply(said operator.Reply, err error) Down {
	return outcome(err, Down{Tool: said.Tool, Text: said.Reply, Result: said.Result})
}

// overtaken refuses text whose meaning has changed on its way: a "yes" must answer only the card
// that it was meant for, and a request go only to the session that was showing or that their earlier words opened.
func overtaken(now event.State, id, text string, seen *Seen, opened string) error {
	if seen == nil || slices.ContainsFunc(now.Requests, func(r event.Request) bool { return r.ID == id }) {
		return nil
	}
	for _, c := range now.Cards {
		if c.Kind == event.CardPairing || slices.Contains(seen.Cards, c.ID) {
			continue
		}
		if answer, clear := speech.Choose(c, text); speech.IsAnswer(text) || clear && !answer.Is(event.No) {
			return errors.New("a new card came up after you wrote this, so it was not taken as an answer; look at the card first")
		}
	}
	isClosed := func(id string) bool {
		return !slices.ContainsFunc(now.Cards, func(c event.Card) bool { return c.ID == id })
	}
	if slices.ContainsFunc(seen.Cards, isClosed) && speech.IsAnswer(text) && !local.SaysStop(text) {
		return errors.New("a card closed after you wrote this, so it was not taken as an answer; send it again if it still applies")
	}
	for _, s := range now.Sessions {
		if s.Active && seen.Session != "" && s.ID != seen.Session && s.ID != opened {
			return fmt.Errorf("the active session changed to %s after you wrote this, so it was not sent; send it again if it is meant for %[1]s", s.Name)
		}
	}
	return nil
}
