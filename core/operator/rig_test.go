package operator_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"voxa/core/card"
	"voxa/core/config"
	"voxa/core/event"
	"voxa/core/gate/speech"
	"voxa/core/journal"
	"voxa/core/operator"
	"voxa/core/operator/engine"
	"voxa/core/session"
	"voxa/core/store"
	"voxa/core/tool"
	"voxa/core/voxatest"
)

type args = map[string]any

// rig runs the operator on a virtual clock, against an engine in memory and tools that record their calls.
// It is for what depends on exact timing; the real SDK and the real Claude Code are in conversation_test.go.
type rig struct {
	t      *testing.T
	opts   operator.Options
	op     *operator.Operator
	stop   func()
	call   *operator.Call
	phone  *handset
	serial int

	mu       sync.Mutex // guards all below
	link     *memoryLink
	setups   []engine.Setup
	failures []error // for the next connections
	inputs   []engine.Input
	done     []string // what tools and cards did
	toolErr  error
	toolTime time.Duration
}

// simulate runs a test on a call with a voice model, unless a change of settings removes the key.
func simulate(t *testing.T, test func(*testing.T, *rig), changes ...func(*config.Voice)) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		st, err := store.Open(filepath.Join(dir, "db"))
		voxatest.Must(t, err)
		defer st.Close()
		r := &rig{t: t}
		r.opts = operator.Options{
			Voice: config.Voice{GeminiAPIKey: "key", BargeIn: true, IdleHangupSeconds: 180}, Engine: func(config.Voice) engine.Engine { return r },
			Tools: &tool.Table{}, Events: &event.Bus{}, Store: st, Journal: journal.New(filepath.Join(dir, "log")),
		}
		for _, change := range changes {
			change(&r.opts.Voice)
		}
		r.opts.Cards = card.NewDesk(r.opts.Events, r.opts.Journal, st)
		r.addTools()
		r.session("app", event.Idle, true)
		r.start()
		defer func() { r.stop() }()
		r.join()
		test(t, r)
	})
}

func keyless(v *config.Voice) { v.GeminiAPIKey = "" }

func (r *rig) start() {
	ctx, cancel := context.WithCancel(context.Background())
	r.op = operator.New(ctx, r.opts)
	r.stop = func() { cancel(); r.op.Wait() }
}

func (r *rig) join() {
	var err error
	r.phone = &handset{}
	r.call, err = r.op.Join(context.Background(), card.Person{Device: "phone"}, r.phone)
	voxatest.Must(r.t, err)
	synctest.Wait()
}

func (r *rig) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *rig) addTools() {
	type arguments struct {
		Text    string `json:"text,omitempty"`
		Target  string `json:"target,omitempty"`
		Last    int    `json:"last,omitempty"`
		Command string `json:"command,omitempty"`
	}
	for name, effect := range map[string]tool.Effect{
		"send_to_claude": tool.Dispatches, "queue_task": tool.Dispatches, "stop_claude": tool.Changes, "switch_session": tool.Changes, "read_session": tool.Reads,
		"attach_terminal": tool.Changes, "claude_command": tool.Changes,
	} {
		r.opts.Tools.Add(tool.New(name, effect, func(ctx context.Context, _ tool.Caller, a arguments) (tool.Reply, error) {
			var err error
			var takes time.Duration
			r.locked(func() { err, takes, r.toolErr = r.toolErr, r.toolTime, nil })
			select {
			case <-time.After(takes):
			case <-ctx.Done():
				err = ctx.Err()
			}
			if err == nil {
				r.locked(func() {
					r.done = append(r.done, strings.Join(strings.Fields(name+" "+a.Text+a.Command+" "+a.Target), " "))
				})
			}
			return tool.Reply{Message: "Did " + name + "."}, err
		}))
	}
	type decision struct {
		Decision string `json:"decision"`
		Card     string `json:"card,omitempty"`
	}
	r.opts.Tools.Add(tool.New("resolve_approval", tool.Changes, func(ctx context.Context, by tool.Caller, d decision) (tool.Reply, error) {
		asked, _ := r.opts.Cards.Get(d.Card)
		answer, _ := speech.Choose(asked, d.Decision)
		outcome, err := r.opts.Cards.Answer(ctx, d.Card, answer, by.Person)
		return tool.Reply{Message: outcome.Message}, err
	}))
}

var errBusy = fmt.Errorf("app %w", session.ErrBusy)

func (r *rig) publish(e event.Event) {
	r.opts.Events.Publish(e)
	synctest.Wait()
}

func (r *rig) session(name string, status event.Status, active bool) {
	r.publish(event.Event{Type: event.TypeStatus, Info: &event.Session{ID: "s_" + name, Name: name, Status: status, Active: active}})
}

func (r *rig) result(id, text string) {
	r.publish(event.Event{Type: event.TypeResult, Result: &event.Result{ID: id, Session: "s_app", Name: "app", Text: text, At: time.Now()}})
}

// card opens a card whose answer is recorded as "ID ANSWER".
func (r *rig) card(id string, kind event.CardKind, options ...event.Option) {
	r.opts.Cards.Open(event.Card{ID: id, Session: "s_app", Name: "app", Kind: kind, Title: "Card " + id, Options: options},
		func(_ context.Context, a card.Answer, _ card.Person) (string, error) {
			r.locked(func() { r.done = append(r.done, id+" "+strings.Join(a.Options, ",")) })
			return "Answered.", nil
		})
	synctest.Wait()
}

func (r *rig) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// did checks all that has been done since it was last asked.
func (r *rig) did(want ...string) {
	r.t.Helper()
	synctest.Wait()
	r.locked(func() {
		if diff := cmp.Diff(want, r.done); diff != "" {
			r.t.Errorf("what was done (-want +got):\n%s", diff)
		}
		r.done = nil
	})
	if r.t.Failed() {
		r.t.FailNow()
	}
}

func holds(t testing.TB, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Fatalf("%q lacks %q", text, phrase)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// The engine, and the model's part.

type memoryLink struct {
	rig     *rig
	outputs chan engine.Output
	failure chan error
}

func (r *rig) Connect(_ context.Context, setup engine.Setup) (engine.Link, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.setups = append(r.setups, setup)
	if len(r.failures) > 0 {
		err := r.failures[0]
		r.failures = r.failures[1:]
		return nil, err
	}
	r.link = &memoryLink{rig: r, outputs: make(chan engine.Output, 100), failure: make(chan error, 10)}
	return r.link, nil
}

func (l *memoryLink) Send(in engine.Input) error {
	l.rig.locked(func() { l.rig.inputs = append(l.rig.inputs, in) })
	return nil
}

func (l *memoryLink) Receive() (engine.Output, error) {
	select {
	case out := <-l.outputs:
		return out, nil
	case err := <-l.failure:
		return engine.Output{}, err
	}
}

func (l *memoryLink) Close() error {
	l.failure <- io.EOF
	return nil
}

func (r *rig) emit(outputs ...engine.Output) {
	for _, out := range outputs {
		r.locked(func() { r.link.outputs <- out })
		synctest.Wait()
	}
}

// drop ends the link, and has the next connections fail.
func (r *rig) drop(why error, next ...error) {
	r.locked(func() { r.failures = next; r.link.failure <- why })
	synctest.Wait()
}

func (r *rig) connections() (setups []engine.Setup) {
	r.locked(func() { setups = slices.Clone(r.setups) })
	return setups
}

// hear has the person speak for a second, after a moment's thought.
func (r *rig) hear(text string) {
	r.wait(400 * time.Millisecond)
	r.overhear(text)
}

func (r *rig) overhear(text string) {
	r.emit(engine.Output{SpeechBegan: true})
	r.wait(time.Second)
	r.emit(engine.Output{Heard: text}, engine.Output{SpeechEnded: true})
}

// speak starts three seconds of the model's speech.
func (r *rig) speak(text string) {
	r.emit(engine.Output{Audio: make([]byte, 3*2*engine.SpeakerRate), Said: text})
}

func (r *rig) say(text string) {
	r.speak(text)
	r.emit(engine.Output{Generated: true})
	r.wait(3 * time.Second)
	r.emit(engine.Output{TurnComplete: true})
}

func (r *rig) interrupt(ids ...string) {
	r.emit(engine.Output{Cancelled: ids}, engine.Output{Interrupted: true}, engine.Output{TurnComplete: true})
}

func (r *rig) propose(name string, a args) (id string) {
	r.serial++
	id = fmt.Sprint(r.serial)
	raw, _ := json.Marshal(a)
	r.emit(engine.Output{Calls: []engine.ToolCall{{ID: id, Name: name, Args: raw}}})
	return id
}

// take removes and returns what has been sent to the model and has this part.
func (r *rig) take(part func(engine.Input) string) (parts []string) {
	synctest.Wait()
	r.locked(func() {
		r.inputs = slices.DeleteFunc(r.inputs, func(in engine.Input) bool {
			if part(in) != "" {
				parts = append(parts, part(in))
			}
			return part(in) != ""
		})
	})
	return parts
}

func (r *rig) response(id string) gjson.Result {
	r.t.Helper()
	for range 100 {
		if found := r.take(func(in engine.Input) string {
			if in.Result == nil || in.Result.ID != id {
				return ""
			}
			return string(in.Result.Response)
		}); found != nil {
			return gjson.Parse(found[0])
		}
		r.wait(100 * time.Millisecond)
	}
	r.t.Fatalf("call %s got no response", id)
	return gjson.Result{}
}

func (r *rig) use(name string, a args) gjson.Result {
	r.t.Helper()
	return r.response(r.propose(name, a))
}

// told checks that the model has been told one thing, which holds the phrases, or nothing if there are none.
func (r *rig) told(phrases ...string) {
	r.t.Helper()
	all := r.take(func(in engine.Input) string { return in.Tell })
	if len(all) != min(1, len(phrases)) {
		r.t.Fatalf("the model was told %q; want %q", all, phrases)
	}
	holds(r.t, strings.Join(all, ""), phrases...)
}
