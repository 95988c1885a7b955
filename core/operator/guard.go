package operator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"voxa/core/operator/spoken"
	"voxa/core/tool"
)

const (
	// lateTranscript is how long a proposal waits for the person's words, which come in no fixed order with it.
	lateTranscript = 2 * time.Second
	// What the model may do on one turn of the person.
	maxChanges = 5
	maxReads   = 20
)

// quotesClaude lists the tools whose results carry what Claude or its programs wrote at length.
var quotesClaude = []string{"get_claude_status", "read_session", "read_job", "git_diff", "attach_terminal"}

func refusal(format string, args ...any) *run {
	return &run{done: true, err: fmt.Errorf(format, args...)}
}

func noTurn() *run {
	return refusal("Nothing was done, because the person has not just asked for this. Wait for them to speak.")
}

// judge starts a proposal's tool, or refuses it. It returns nil while the person's words may still come.
func (m *model) judge(p *proposal) *run {
	t, known := m.op.tools.Lookup(p.Name)
	if !known || t.Silent {
		return refusal("There is no tool %q; use one of those declared.", p.Name)
	}
	var args map[string]any
	if len(p.Args) > 0 && json.Unmarshal(p.Args, &args) != nil {
		return refusal("The arguments of %s are not a JSON object; send one.", p.Name)
	}
	maps.DeleteFunc(args, func(name string, value any) bool { return t.Schema().Properties[name] == nil || value == nil })
	if t.Effect == tool.Reads && t.Name != resolveApproval {
		return m.judgeRead(t, args)
	}

	awaitsWords := m.began.After(m.prompted)
	if !m.prompted.IsZero() && !awaitsWords && m.replyingToNews {
		return noTurn()
	}
	patient := !m.passed(p.at.Add(lateTranscript))
	turn := m.openTurn()
	switch {
	case patient && (awaitsWords || turn == nil && !m.turn().echo):
		return nil
	case turn == nil && m.turn().echo && m.turn().gap >= shortEchoTail:
		return refusal("Nothing was done, because those words sounded like your own echo. Without repeating them, ask the person to say it again if they spoke.")
	case turn == nil:
		return noTurn()
	case t.Name == resolveApproval:
		return m.judgeAnswer(turn, args, patient)
	case t.Effect == tool.Dispatches:
		return m.judgeDispatch(turn, t, args, patient)
	case t.Name == claudeCommand && !m.dictated(args["command"]):
		if patient {
			return nil
		}
		return refusal("Nothing was done, because the person did not say the words after the command. Leave them out, or use the person's own.")
	}
	return m.judgeChange(turn, t, args)
}

// dictated reports whether what follows a slash command is one value, or else the person's words: Claude reads it as a request.
func (m *model) dictated(command any) bool {
	text, _ := command.(string)
	_, rest, _ := strings.Cut(strings.Join(strings.Fields(text), " "), " ")
	return len(spoken.Words(rest)) <= 1 || spoken.Faithful(rest, m.unspent())
}

func (m *model) judgeRead(t tool.Tool, args map[string]any) *run {
	if m.reads++; m.reads > maxReads {
		return refusal("That is too many tool calls in a row. Tell the person what you know, and wait.")
	}
	return m.startTool(t, args)
}

func (m *model) judgeChange(turn *turn, t tool.Tool, args map[string]any) *run {
	key := runKey(t.Name, args)
	if i := slices.IndexFunc(turn.runs, func(r *run) bool { return r.key == key && r.spent() }); i >= 0 {
		return turn.runs[i]
	}
	switch {
	case m.tainted(turn):
		return refusal("Nothing was done, because you have read Claude's output since the person spoke. Ask them whether to go on.")
	case len(turn.runs) >= maxChanges:
		return noTurn()
	}
	r := m.startTool(t, args)
	turn.runs = append(turn.runs, r)
	return r
}

func (m *model) startTool(t tool.Tool, args map[string]any) *run {
	if slices.Contains(quotesClaude, t.Name) {
		m.readAt = m.now
	}
	return m.start(runKey(t.Name, args), t.Effect, func(ctx context.Context) (json.RawMessage, error) {
		return m.op.use(ctx, tool.Caller{Person: m.by}, t.Name, args)
	})
}

func runKey(name string, args map[string]any) string { return fmt.Sprint(name, args) }

func (o *Operator) use(ctx context.Context, by tool.Caller, name string, args map[string]any) (json.RawMessage, error) {
	if args == nil {
		args = map[string]any{}
	}
	raw, err := json.Marshal(args)
	if err != nil {
		return nil, errors.New("the arguments cannot be encoded; try again")
	}
	return o.tools.Call(ctx, by, name, raw)
}
