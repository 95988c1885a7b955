package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"voxa/core/config"
	"voxa/core/control"
	"voxa/core/gate"
)

const (
	// SessionVariable is set, to Voxa's id for the session, in a Claude that Voxa started.
	SessionVariable = "VOXA_SESSION"
	// ManagedFlag marks the hooks that Voxa passes to such a Claude.
	ManagedFlag = "--managed"

	// ackLimit keeps a frozen daemon from freezing Claude.
	ackLimit = 3 * time.Second
	// redial is how often a waiting prompt looks for a daemon that has gone.
	redial = 300 * time.Millisecond
)

type run struct {
	Message
	cfg    *config.Config
	driven Driven
	out    io.Writer
}

// Run handles one event. args are Voxa's home and, optionally, ManagedFlag.
func Run(args []string, env config.Env, in io.Reader, out io.Writer) error {
	if len(args) == 0 {
		return errors.New("Claude Code runs this program, not people; `voxa hooks install` sets it up")
	}
	r := run{out: out, driven: DrivenIn(args[0]), Managed: len(args) > 1 && args[1] == ManagedFlag, Began: time.Now()}
	pid, _ := strconv.Atoi(env.Get("CLAUDE_PID"))
	r.Claude = cmp.Or(pid, os.Getppid())
	input, err := io.ReadAll(in) // even when unused, or Claude's write would fail
	if err != nil {
		return err
	}
	rules, marked := r.driven.rules(r.Claude)
	// The hooks in the person's settings serve attached sessions only; a managed one has its own.
	if !r.Managed && (!marked || env.Get(SessionVariable) != "") {
		return nil
	}
	if err := json.Unmarshal(input, &r.Payload); err != nil {
		return fmt.Errorf("cannot read Claude's event (%w); update Voxa", err)
	}
	r.cfg = &config.Config{Home: args[0], UserHome: env.Get("HOME"), Env: env}
	if rules.Home == "" {
		rules = gate.NewContext(r.cfg, r.Dir, cmp.Or(env.Get("CLAUDE_PROJECT_DIR"), r.Dir))
	}
	rules.Policy = cmp.Or(rules.Policy, r.cfg.Expand(env.Get(gate.PolicyVariable))) // an attached Claude may have its own

	switch r.Event {
	case PermissionRequest:
		return r.awaitDecision()
	case PreToolUse, PreSkillShell:
		r.tell() // first, so that a pass granted for this turn is on disk
		return r.gate(rules)
	case PostToolUse:
		if turn := r.journal(); turn != nil {
			turn.record(r.Message)
		}
	}
	r.tell()
	return nil
}

// journal is nil when Claude gives its turns no id.
func (r run) journal() *journal {
	if r.Turn == "" {
		return nil
	}
	return &journal{path: r.driven.pass(r.Claude, r.Turn, "") + ".journal"}
}

// tell waits for the daemon to take the event, which keeps events in order.
func (r run) tell() {
	ctx, cancel := context.WithTimeout(context.Background(), ackLimit)
	defer cancel()
	_ = control.Call(ctx, r.cfg.Socket(), Op, r.Message, nil) // a daemon that is down catches up from the transcript
}

// gate prints nothing unless it objects: "allow" would skip Claude's own prompt.
func (r run) gate(rules gate.Context) error {
	if turn := r.journal(); turn != nil {
		rules.Turn = turn
		defer turn.record(r.Message) // afterwards, so that a call cannot vouch for itself
	}
	verdict := r.Judge(rules)
	if !verdict.Hold {
		return nil
	}
	if command, runs := r.Command(); runs && r.driven.usePass(r.Claude, r.Turn, command.Text) {
		return nil
	}
	return r.print(r.objection("Careful: this " + verdict.Reason + "."))
}

// awaitDecision outlasts the daemon, so that a prompt gets its card again after a restart.
func (r run) awaitDecision() error {
	for parent := os.Getppid(); os.Getppid() == parent; time.Sleep(redial) {
		var decision Decision
		if control.Call(context.Background(), r.cfg.Socket(), Op, r.Message, &decision) == nil {
			if decision.Behavior == "" {
				return nil
			}
			return r.print(map[string]any{"decision": decision})
		}
		// A background subagent's dialog shows only once this hook has ended.
		if _, marked := r.driven.rules(r.Claude); !marked || r.Agent != "" {
			break
		}
	}
	return nil
}

func (r run) print(fields map[string]any) error {
	fields["hookEventName"] = r.Event
	return json.NewEncoder(r.out).Encode(map[string]any{"hookSpecificOutput": fields})
}
