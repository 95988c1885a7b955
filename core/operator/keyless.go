package operator

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"voxa/core/operator/local"
	"voxa/core/tool"
)

const soundedLikeEcho = "That sounded like my own voice. If it was you, please say it again."

// Heard takes a final transcript from the browser's recognition, and returns once the local operator has acted on it.
// The handset gets both captions and the spoken reply. An echo of the operator is dropped, with an empty Reply.
func (c *Call) Heard(ctx context.Context, id, text string) (Reply, error) {
	if strings.TrimSpace(text) == "" {
		return Reply{}, nil
	}
	accepted := make(chan *hearing, 1)
	c.post(func() { accepted <- c.accept(text) })
	select {
	case <-c.ctx.Done():
		return Reply{}, errors.New("the call has ended; start another, or type it")
	case heard := <-accepted:
		if heard == nil {
			return Reply{}, nil
		}
		reply, err := c.op.say(ctx, tool.Caller{Person: c.by, ID: id}, text, heard)
		c.post(func() { c.reply(reply, local.AsksAgain(text)) })
		return reply, err
	}
}

func (c *Call) accept(text string) *hearing {
	over := c.sounding() && c.playback.sounding
	gap := c.now.Add(-speakingTime(text)).Sub(c.playback.end())
	if over && !c.settings.BargeIn {
		return nil
	}
	if !c.playback.awaited && c.playback.echoes(text, gap) {
		// So late, it may be the person, taking up Claude's own words.
		if gap >= shortEchoTail && c.playback.said != soundedLikeEcho {
			c.agenda.putFirst(&news{text: soundedLikeEcho, urgent: true})
		}
		return nil
	}
	reading := c.agenda.reading()
	heard := &hearing{early: over || c.playback.stalled() || reading != "", card: cmp.Or(reading, c.agenda.asked)}
	if c.sounding() {
		c.flush()
	}
	c.finishTelling(false)
	c.acting++
	c.phone.Caption(You, text, true)
	return heard
}

// reply speaks the local operator's answer. When the person asks to hear something again, an open card comes first.
func (c *Call) reply(reply Reply, repeat bool) {
	c.acting--
	if reply.Tool == local.HangUp {
		c.end(reply.Reply)
		return
	}
	if reply.Tool == getCost {
		reply.Reply = strings.TrimSpace(reply.Reply + " " + c.cost())
	}
	c.phone.Caption(Voxa, reply.Reply, true)
	if reply.Tool == "read_session" && repeat {
		reply.Card = c.agenda.asked
	}
	n := &news{text: reply.Reply}
	if asked, open := c.op.cards.Get(reply.Card); open {
		n = c.agenda.takeCard(asked)
	}
	c.agenda.begin(n)
	c.speak(n)
}

func (c *Call) advanceLocally() {
	if c.sounding() {
		return
	}
	c.finishTelling(true)
	if c.acting > 0 {
		return
	}
	if n := c.nextNews(); n != nil {
		c.speak(n)
	}
}

// speak tells news with the browser's voice.
func (c *Call) speak(n *news) {
	text := n.words(c.agenda.state, readAloud)
	c.playback.speak(text, c.now)
	c.phone.Speak(text)
}

// takeOver goes on without the voice model, and says why.
func (c *Call) takeOver(why string) {
	c.model.close()
	c.model, c.state.Reason = nil, why
	c.flush()
	c.agenda.putFirst(&news{text: why})
	c.phone.Caption(Voxa, why, true)
	c.op.note("call", why)
}
