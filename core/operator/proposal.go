package operator

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"voxa/core/control"
	"voxa/core/operator/engine"
	"voxa/core/operator/spoken"
	"voxa/core/secret"
	"voxa/core/tool"
)

const (
	toolTimeout  = 2 * time.Minute
	maxProposals = 32
	// maxField and maxItems bound each text and list in a response, since the context is billed on every turn.
	maxField = 4000
	maxItems = 60
)

// proposal is a tool call of the model's that has no response yet.
type proposal struct {
	engine.ToolCall
	at  time.Time
	run *run
}

// run is one execution of a tool, or a refusal. A call that is repeated or reissued shares it.
type run struct {
	// key is the tool and its arguments.
	key    string
	done   bool
	result json.RawMessage
	err    error
	// card is read out with the response.
	card string
	// cancel is set for tools that only read. A change is never left half made.
	cancel context.CancelFunc
	// orphan is set while no proposal waits for the run.
	orphan bool
}

// spent reports whether the run has had its effect, or may yet.
func (r *run) spent() bool { return r != nil && r.err == nil }

func (m *model) propose(call engine.ToolCall) {
	m.expectReply()
	m.replied()
	m.interrupted = false
	if len(m.proposals) < maxProposals && !slices.ContainsFunc(m.proposals, func(p *proposal) bool { return p.ID == call.ID }) {
		m.proposals = append(m.proposals, &proposal{ToolCall: call, at: m.now})
	}
}

// withdraw drops proposals that the model no longer waits for.
func (m *model) withdraw(gone func(*proposal) bool) {
	m.proposals = slices.DeleteFunc(m.proposals, func(p *proposal) bool {
		if !gone(p) {
			return false
		}
		if p.run != nil {
			p.run.orphan = true
			if p.run.cancel != nil {
				p.run.cancel()
			}
		}
		return true
	})
}

// advanceProposals takes them strictly in order: a switch of session must come before the request that follows it.
func (m *model) advanceProposals() {
	for len(m.proposals) > 0 {
		p := m.proposals[0]
		if p.run == nil {
			if p.run = m.judge(p); p.run == nil {
				return
			}
		}
		if p.run.orphan = false; !p.run.done {
			return
		}
		m.proposals = m.proposals[1:]
		m.respond(p)
	}
}

// start does work off the loop.
func (m *model) start(key string, effect tool.Effect, work func(context.Context) (json.RawMessage, error)) *run {
	ctx, cancel := context.WithTimeout(m.op.ctx, toolTimeout)
	r := &run{key: key}
	if effect == tool.Reads {
		r.cancel = cancel
	}
	m.op.work.Go(func() {
		defer cancel()
		result, err := work(ctx)
		m.post(func() {
			reply := replyOf("", result, err)
			r.done, r.result, r.err, r.card = true, result, err, reply.Card
			if effect == tool.Reads {
				return
			}
			m.record("A tool", reply.Reply)
			if r.orphan {
				m.tellOutcome(r)
			}
		})
	})
	return r
}

func (m *model) respond(p *proposal) {
	r := p.run
	m.agenda.waiting = slices.DeleteFunc(m.agenda.waiting, func(n *news) bool { return n.about == r })
	response := map[string]any{}
	if r.err != nil {
		response["error"] = r.err.Error()
	} else if err := json.Unmarshal(r.result, &response); err != nil {
		response["error"] = err.Error()
	}
	if asked, open := m.op.cards.Get(r.card); open {
		n := m.agenda.takeCard(asked)
		m.agenda.begin(n)
		response["put_this_card_to_the_person"] = n.words(m.agenda.state, toSummarise)
	}
	if p.Name == getCost && m.cost() != "" {
		response["voice_call"] = m.cost()
	}
	data, _ := control.Marshal(sanitise(response)) // it came from JSON
	m.expectReply()
	m.spoke, m.generated = false, false
	m.send(engine.Input{Result: &engine.ToolResult{ID: p.ID, Name: p.Name, Response: data}})
}

// sanitise masks and shortens every text in a JSON value.
func sanitise(value any) any {
	switch value := value.(type) {
	case string:
		return spoken.Shorten(secret.Mask(value), maxField)
	case []any:
		// Lines are masked together, since a private key spans many.
		if lines, are := joinLines(value); are {
			return sanitise(lines)
		}
		if len(value) > maxItems {
			value = slices.Concat(value[:maxItems/2], []any{"…"}, value[len(value)-maxItems/2:])
		}
		for i := range value {
			value[i] = sanitise(value[i])
		}
		return value
	case map[string]any:
		for name := range value {
			value[name] = sanitise(value[name])
		}
	}
	return value
}

func joinLines(list []any) (string, bool) {
	var joined []byte
	for _, item := range list {
		line, is := item.(string)
		if !is {
			return "", false
		}
		joined = append(append(joined, line...), '\n')
	}
	return string(joined), len(list) > 0
}
