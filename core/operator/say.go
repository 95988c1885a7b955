package operator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"voxa/core/journal"
	"voxa/core/operator/local"
	"voxa/core/session"
	"voxa/core/tool"
)

// MaxUtterance is the most bytes that can be said at once.
const MaxUtterance = 1 << 20

// Reply is the local operator's answer.
type Reply struct {
	// Tool is the one that the words were taken to ask for, or empty.
	Tool  string `json:"tool"`
	Reply string `json:"reply"`
	// Card is the id of the card that Reply asks about.
	Card   string          `json:"card,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
}

func replyOf(name string, result json.RawMessage, err error) Reply {
	if err != nil {
		return Reply{Tool: name, Reply: err.Error()}
	}
	var common tool.Reply
	_ = json.Unmarshal(result, &common) // every result holds one
	return Reply{Tool: name, Reply: common.Message, Card: common.Card, Result: result}
}

// exchange is what the local operator remembers of the utterance before.
type exchange struct {
	at    time.Time
	reply Reply
	// held is a request that came before there was any session.
	held *dispatch
}

// followUp is how long an utterance can refer to the one before.
const followUp = 2 * time.Minute

const goodbye = "Goodbye."

const help = "Say what you want Claude to do, and I pass it on. You can also say: open a project by name, use my open terminal, " +
	"what is it doing, stop, what changed, commit that as something, push, or how much has this cost."

// Say gives typed words to the local operator. When the tool fails, the Reply still names it and says why.
// Words that come again under the same by.ID are not acted on again.
func (o *Operator) Say(ctx context.Context, by tool.Caller, text string) (Reply, error) {
	return o.say(ctx, by, text, nil)
}

// say takes words that were spoken, or typed if heard is nil.
func (o *Operator) say(ctx context.Context, by tool.Caller, text string, heard *hearing) (Reply, error) {
	switch {
	case strings.TrimSpace(text) == "":
		return failure("", errors.New(`there is nothing to say; give a request, such as "run the tests"`))
	case len(text) > MaxUtterance:
		return failure("", fmt.Errorf("that is over the limit of %d MB; put it in a file and ask Claude to read it", MaxUtterance>>20))
	case by.ID == "":
		return o.converse(ctx, by, text, heard)
	}
	reply, err, _ := o.replying.Do(by.ID, func() (any, error) {
		if reply, again := o.replied.get(by.ID); again {
			return reply, nil
		}
		reply, err := o.converse(ctx, by, text, heard)
		// A yes that failed is spent too: tried again, it could land on another card.
		if err == nil || reply.Tool == resolveApproval {
			o.replied.add(Reply{Tool: reply.Tool, Reply: reply.Reply, Card: reply.Card}, by.ID)()
		}
		return reply, err
	})
	return reply.(Reply), err
}

func failure(name string, err error) (Reply, error) { return replyOf(name, nil, err), err }

func (o *Operator) converse(ctx context.Context, by tool.Caller, text string, heard *hearing) (reply Reply, err error) {
	o.mu.Lock()
	last := o.last
	o.last.held = nil
	o.mu.Unlock()
	if time.Since(last.at) > followUp {
		last = exchange{}
	}
	var held *dispatch
	defer func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.last = exchange{at: time.Now(), reply: reply, held: held}
	}()

	world := o.world(ctx, by, o.events.State())
	world.Previous, world.OnCall = last.reply.Tool, heard != nil
	intent := local.Understand(text, world)
	if reply, answered, err := o.answer(ctx, by, text, intent, heard, last.reply.Card); answered {
		return reply, err
	}
	switch intent.Tool {
	case local.Help:
		held = last.held
		return Reply{Reply: help}, nil
	case local.HangUp:
		return Reply{Tool: local.HangUp, Reply: goodbye}, nil
	case sendToClaude, queueTask:
		reply, err = o.dispatch(ctx, by, intent.Tool, intent.Args)
		// Where other sessions run, the error lists them, and the words were meant for one that has gone.
		if errors.Is(err, session.ErrNoSession) && len(world.Sessions) == 0 {
			held = &dispatch{Tool: intent.Tool, Args: intent.Args, ID: by.ID}
			return failure(intent.Tool, fmt.Errorf(`%w; say "open" and a project's name, or "use my open terminal", and I will send that next`, session.ErrNoSession))
		}
		return reply, err
	}
	reply, err = o.command(ctx, by, intent)
	next := last.held
	if intent.Then != "" {
		next = &dispatch{Tool: sendToClaude, Args: map[string]any{"text": intent.Then}, ID: by.ID}
	}
	if next == nil {
		return reply, err
	}
	if t, _ := o.tools.Lookup(intent.Tool); err != nil || intent.Then == "" && !local.Opens(intent.Tool) {
		if intent.Then == "" && (err != nil || t.Effect == tool.Reads) {
			held = next // they are still looking for the project
		}
		return reply, err
	}
	return o.sendOnceOpen(ctx, by, reply, *next)
}

// sendOnceOpen sends a request to the session that a tool has just opened or stopped.
func (o *Operator) sendOnceOpen(ctx context.Context, by tool.Caller, opened Reply, request dispatch) (Reply, error) {
	id := gjson.GetBytes(opened.Result, "session").Str
	if id == "" && (opened.Card != "" || local.Opens(opened.Tool)) {
		opened.Reply += " Your request has not been sent; say it again afterwards."
		return opened, nil
	}
	by.ID, request.Args["target"] = request.ID, id
	sent, err := o.dispatch(ctx, by, request.Tool, request.Args)
	opened.Reply, opened.Card = opened.Reply+" "+sent.Reply, cmp.Or(opened.Card, sent.Card)
	return opened, err
}

// missing asks for an argument that the words left out, by the tool's name or the argument's.
var missing = map[string]string{
	"make_dir": `Say its name with it, as in "make a folder called demo".`,
	"message":  `Say the message with it, as in "commit that as fix login".`,
	"path":     `Which project? Say "open" and its name, or "list my projects".`,
	"target":   `Which one? Say "switch to" and its name, or "list my sessions".`,
}

func (o *Operator) command(ctx context.Context, by tool.Caller, intent local.Intent) (Reply, error) {
	if t, known := o.tools.Lookup(intent.Tool); known {
		for _, name := range t.Schema().Required {
			if intent.Args[name] == nil && missing[name] != "" {
				return Reply{Tool: intent.Tool, Reply: cmp.Or(missing[intent.Tool], missing[name])}, nil
			}
		}
	}
	result, err := o.use(ctx, tool.Caller{Person: by.Person}, intent.Tool, intent.Args)
	reply := replyOf(intent.Tool, result, err)
	// A session that waits is best described by its card.
	if asked, open := o.cards.Get(gjson.GetBytes(result, "cards.0.id").Str); open {
		reply.Card = asked.ID
	}
	return reply, err
}

func (o *Operator) note(kind, text string) { o.journal.Add(journal.Entry{Kind: kind, Text: text}) }
