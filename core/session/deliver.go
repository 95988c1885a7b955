package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"voxa/core/claude"
	"voxa/core/claude/transcript"
	"voxa/core/event"
	"voxa/core/proc"
	"voxa/core/terminal"
)

const (
	// startLimit is how long Claude may take to show its input box.
	startLimit = 60 * time.Second
	// confirmLimit is how long Claude may take to report a short prompt; long ones get more.
	confirmLimit = 15 * time.Second
	// nudgeAfter is when a prompt that still sits in the box gets a second Enter.
	nudgeAfter = 1500 * time.Millisecond
)

// Dispatch is a request on its way to a session.
type Dispatch struct {
	Target string `json:"target"`
	Text   string `json:"text"`
	// ID, when set, makes a repeat return the first one's receipt.
	ID string `json:"id,omitempty"`
	// Passes are dangerous commands that the person has approved, each to run once.
	Passes []string `json:"passes,omitempty"`
}

// delivery is the state of typing.
type delivery struct {
	// typed is the current request as Claude gets it.
	typed string
	// leftover is an earlier request that Claude may have put back in the box.
	leftover string
	// shell is set while a command runs in shell mode, and remarking until Claude's remarks on its output end.
	shell, remarking bool
	// readyAt is when Claude will have caught up with new hooks or an interruption. No request goes before.
	readyAt time.Time
	// retryAt holds the queue back after it found the terminal not ready.
	retryAt time.Time
}

// Send gives a request to a session, and returns once Claude has it.
func (m *Manager) Send(ctx context.Context, d Dispatch) (event.Request, error) {
	s, r, err := m.prepare(d)
	if err == nil && s != nil {
		err = s.whenFree(ctx, func() error {
			if _, repeated := m.ledger.receipt(r.ID); !repeated {
				_ = s.deliver(r) // a failure is in the receipt
			}
			return nil
		})
	}
	if _, known := m.ledger.receipt(r.ID); !known {
		return r.Request, err
	}
	receipt, err := m.ledger.awaitDelivery(ctx, r.ID)
	if receipt.State == event.Failed && !receipt.Reached {
		err = errors.New("the request was not delivered: " + receipt.Reason)
	}
	return receipt, err
}

// prepare checks a dispatch. The session is nil when its id has been seen before.
func (m *Manager) prepare(d Dispatch) (*session, request, error) {
	r := request{ID: cmp.Or(d.ID, event.NewID("r")), Text: d.Text, State: event.Queued, At: time.Now(), Passes: d.Passes}
	if len(r.ID) > 200 {
		return nil, r, errors.New("the request's id is over 200 characters; use a shorter one")
	}
	if _, err := claude.Prompt(d.Text); err != nil {
		return nil, r, err
	}
	if _, repeated := m.ledger.receipt(r.ID); repeated {
		return nil, r, nil
	}
	s, err := m.find(d.Target)
	if err == nil {
		r.Session = s.ID
	}
	return s, r, err
}

// CheckFree says why a session could not take a request now, if it could not.
func (m *Manager) CheckFree(ctx context.Context, target string) error {
	s, err := m.find(target)
	if err != nil {
		return err
	}
	return s.whenFree(ctx, func() error { return nil })
}

// whenFree runs work once the live session is ready for input, or says why it is not.
func (s *session) whenFree(ctx context.Context, work func() error) error {
	settling := false
	attempt := func() error {
		s.explain()
		settling = s.settling()
		if err := s.busy(); err != nil {
			return err
		}
		return work()
	}
	err := s.live(attempt)
	if errors.Is(err, ErrBusy) && settling {
		s.await(ctx, startLimit, func() bool { return !s.settling() })
		err = s.live(attempt)
	}
	return err
}

// settling reports whether the session is busy only with what passes by itself: a
// start, remarks on Voxa's own command, or the registry catching up with a turn's end.
func (s *session) settling() bool {
	return !s.waiting() && s.Current == nil && (s.remarking || !s.working) && (s.warmingUp() || s.working || s.entry.Activity > claude.Idle)
}

func (s *session) notReadyFor(wait time.Duration) {
	if until := time.Now().Add(wait); until.After(s.readyAt) {
		s.readyAt = until
		s.after(wait, func() {})
	}
}

func (s *session) warmingUp() bool { return s.starting || time.Now().Before(s.readyAt) }

// busy is the guard that allows one task at a time.
func (s *session) busy() error {
	switch {
	case s.needsSetup():
		return fmt.Errorf("%s %w on its start; %s, or queue this for later", s.name(), ErrBusy, SetupCure)
	case s.waiting():
		return fmt.Errorf("%s %w and waits for your answer; answer its card or say stop, or queue this for later", s.name(), ErrBusy)
	case s.working || s.shell || s.warmingUp() || s.entry.Activity > claude.Idle || (s.Current != nil && !s.awaitsAgents):
		return fmt.Errorf("%s %w; queue this for later, or stop it first", s.name(), ErrBusy)
	}
	return nil
}

// deliver types a request. An error means that it was not submitted, and the request has been settled.
func (s *session) deliver(r request) error {
	if s.Current != nil { // its subagents go on, and their result will be told
		s.settle(event.Done, "")
	}
	s.typed, _ = claude.Prompt(r.Text)
	s.Current, s.awaitsAgents, s.remarking, s.doing = &r, false, false, ""
	s.Settled, s.Offset = time.Now(), transcript.Size(s.transcriptPath())
	if !r.FromQueue {
		s.note(r.Request)
	}

	// The request goes to disk while it is pasted, and Enter waits for that.
	saved, changes := make(chan error, 1), s.changes()
	go func() { saved <- s.m.Store.Write(changes...) }()
	commit := sync.OnceValue(func() error { return <-saved })
	stashed, err := s.submit(s.typed, commit)
	if commit() == nil {
		s.unsaved, s.dirty = nil, false
	}
	switch {
	case err == nil:
		s.log("you", r.Text)
		s.confirm(s.Current, time.Now(), !stashed)
	case r.FromQueue && (errors.Is(err, claude.ErrDialog) || errors.Is(err, claude.ErrNoBox)):
		s.requeue()
	default:
		s.settle(event.Failed, err.Error())
	}
	return err
}

// submit puts text to Claude by whichever way the session has.
func (s *session) submit(text string, commit func() error) (stashed bool, err error) {
	if s.headless != nil {
		if err := commit(); err != nil {
			return false, err
		}
		return false, s.headless.Send(text)
	}
	keyboard, err := s.keyboard(false)
	if err != nil {
		return false, err
	}
	leftover := s.leftover
	s.leftover = ""
	return keyboard.Submit(s.m.ctx, text, leftover, commit)
}

// keyboard types only while Claude is there to get the keys and, unless they are
// meant for one, while no dialog is open.
func (s *session) keyboard(forDialog bool) (claude.Keyboard, error) {
	if err := s.findTerminal(); err != nil {
		return claude.Keyboard{}, err
	}
	return claude.Keyboard{Terminal: s.term, Safe: func() error {
		now, alive := proc.Get(s.PID)
		switch {
		case !alive || now.Started != s.Started:
			return fmt.Errorf("Claude has exited in %s, so nothing was typed; start it again", s.name())
		case !now.Foreground:
			return fmt.Errorf("Claude is suspended in %s, so nothing was typed; bring it back with fg", s.name())
		case !forDialog && s.m.registry.Read(s.PID).Activity == claude.Waiting:
			return claude.ErrDialog
		}
		return nil
	}}, nil
}

// confirm waits for Claude to report the request, through a hook or else its transcript.
func (s *session) confirm(r *request, sent time.Time, mayNudge bool) {
	waited := time.Since(sent)
	s.after(min(max(waited, 100*time.Millisecond), 500*time.Millisecond), func() {
		if s.Current == r && r.State == event.Queued {
			s.catchUp()
		}
		if s.Current != r || r.State != event.Queued {
			return
		}
		keyboard, err := s.keyboard(false)
		if waited > confirmLimit+time.Duration(len(r.Text))*200*time.Microsecond {
			if err == nil {
				keyboard.TakeBack(s.m.ctx, s.typed)
			}
			s.settle(event.Failed, s.whyUnconfirmed().Error())
			return
		}
		if mayNudge && waited > nudgeAfter && err == nil && !s.working {
			mayNudge = false
			_ = keyboard.Nudge(s.m.ctx, s.typed) // the time limit reports a failure
		}
		s.confirm(r, sent, mayNudge)
	})
}

func (s *session) whyUnconfirmed() error {
	err := errors.New("Claude did not take it; look at its terminal, and then send it again")
	if unsure, ok := s.term.(terminal.Unreliable); ok {
		err = cmp.Or(unsure.Unconfirmed(), err)
	}
	return err
}

// prompted takes in a prompt that Claude has received, from Voxa or the keyboard.
func (s *session) prompted(prompt, turn string) {
	r := s.Current
	if r == nil || r.State != event.Queued || !claude.Took(s.typed, prompt) {
		return
	}
	r.State, r.Reached, r.Turn, s.dirty = event.Delivered, true, turn, true
	s.grantPasses(r)
	s.note(r.Request)
	if !s.working { // learnt from the transcript, perhaps after the turn has ended
		s.working, s.beganAt = true, s.Settled
		s.after(0, func() {})
	}
}

// settle closes the current request. A failure pauses the queue, whose tasks may depend on it.
func (s *session) settle(state event.Receipt, reason string) {
	r := s.Current.Request
	r.State, r.Reason = state, reason
	s.Current, s.dirty = nil, true
	s.note(r)
	if state == event.Done && s.Kind == event.Attached && !s.hooked {
		s.missHooks()
	}
	if state == event.Failed && len(s.Queue) > 0 {
		s.pause("the last task failed: " + reason)
	}
}

func (s *session) note(r event.Request) {
	s.unsaved = append(s.unsaved, s.m.ledger.note(r, s.name())...)
}
