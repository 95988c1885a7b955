package session

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"voxa/core/claude"
	"voxa/core/event"
	"voxa/core/proc"
	"voxa/core/terminal"
)

// Exited begins the reason for a session's end when its Claude went by itself.
const Exited = "Claude has exited"

// announceRestored lists a stored session and its open requests before anything is served.
func (s *session) announceRestored() {
	if s.Current != nil {
		s.typed, _ = claude.Prompt(s.Current.Text)
		s.note(s.Current.Request)
	}
	for _, r := range s.Queue {
		s.note(r.Request)
	}
	if last := s.m.ledger.lastResult(s.ID); last.Failed {
		s.rest = event.Errored
	} else if last.ID != "" {
		s.rest, s.awaitsAgents = event.Finished, last.Interim && s.Current != nil
	}
	s.publish()
}

// restore picks up a session after a restart, and tells what was missed.
func (s *session) restore() {
	process, alive := proc.Get(s.PID)
	if !alive || process.Started != s.Started {
		s.exited("")
		return
	}
	if err := s.track(process); err != nil {
		slog.Error("cannot resume a session properly", "session", s.name(), "error", err)
	}
	if s.Ephemeral {
		// It has lost its input, and ends with its turn. Then it is resumed.
		s.working, s.beganAt, s.starting = true, time.Now(), true
		s.after(0, s.endOrphan)
		return
	}
	if err := s.findTerminal(); err != nil {
		slog.Warn("cannot find a session's terminal", "session", s.name(), "error", err)
	}
	s.working, s.beganAt = s.Current != nil && s.Current.State == event.Delivered, s.Settled
	s.endedAt = s.Settled // the registry may still trail a turn that has only just been told
	s.starting = s.Conversation == "" && s.Kind == event.Managed
	s.observe(s.PID, s.m.registry.Read(s.PID))
	if s.Kind == event.Attached {
		s.awaitHooks(s.entry.Version)
	}
	s.catchUp()
	if r := s.Current; r != nil && r.State == event.Queued {
		s.after(transcriptLag, func() { s.recoverUnconfirmed(r) })
	}
}

// endOrphan ends a Claude that outlived the daemon, once it has nothing more to do.
func (s *session) endOrphan() {
	if s.entry.Activity == claude.Busy {
		s.after(time.Second, s.endOrphan)
		return
	}
	_ = s.process().End(s.m.ctx)
	s.exited("")
}

// recoverUnconfirmed settles a request that was being typed when Voxa stopped.
func (s *session) recoverUnconfirmed(r *request) {
	if s.Current == r && r.State == event.Queued {
		s.catchUp()
	}
	switch {
	case s.Current != r || r.State != event.Queued:
	case s.entry.Activity > claude.Idle:
		s.confirm(r, time.Now(), false)
	default:
		// Claude is idle and has no record of it, so it never started.
		if keyboard, err := s.keyboard(false); err == nil {
			keyboard.TakeBack(s.m.ctx, s.typed)
		}
		if r.FromQueue {
			s.requeue()
		} else {
			s.settle(event.Failed, "Voxa stopped while typing it; send it again")
		}
	}
}

// findTerminal finds the session's terminal again after a restart.
func (s *session) findTerminal() error {
	if s.term != nil {
		return nil
	}
	if s.Kind == event.Drive {
		return fmt.Errorf("%s is headless and has no screen; follow it with `voxa log -f`", s.name())
	}
	process, _ := proc.Get(s.PID)
	found, err := terminal.Find(s.m.ctx, s.m.Backends, []proc.Process{process})
	if s.term = found[s.PID]; s.term != nil {
		return nil
	}
	if err != nil {
		return err
	}
	return fmt.Errorf("the terminal of %s cannot be found; attach to it again", s.name())
}

// suspend lets go as the daemon stops. Only a Claude that cannot live without it is ended.
func (s *session) suspend() {
	if s.Ephemeral && s.PID != 0 {
		_ = s.process().End(context.Background())
	}
	if s.dirty {
		if err := s.save(); err != nil {
			slog.Error("cannot save a session", "session", s.name(), "error", err)
		}
	}
}

// exited deals with the end of Claude's process.
func (s *session) exited(complaint string) {
	if s.m.ctx.Err() != nil {
		return // the next start deals with it
	}
	s.unwatch()
	s.m.driven.Unmark(s.PID)
	s.entry = claude.Entry{}
	s.catchUp()
	if s.Ephemeral && s.term == nil && s.headless == nil {
		s.abandon("Voxa stopped before Claude finished")
		if err := s.launch(s.resumable()); err != nil {
			s.m.Events.Notice(fmt.Sprintf("%s could not be resumed: %v.", s.name(), err))
		}
		return
	}
	if s.Kind == event.Managed && s.term != nil {
		if capture, err := s.term.Screen(s.m.ctx); err == nil && s.starting {
			complaint = lastLines(capture)
		}
		_ = s.term.Close(s.m.ctx) // a pane stays after a failure
	}
	why := Exited + " in " + s.name()
	if complaint != "" {
		why += fmt.Sprintf(" (it said %q)", complaint)
	}
	s.abandon(why)
	s.close(why)
}

func lastLines(capture string) string {
	text, _, _ := strings.Cut(ansi.Strip(capture), "Pane is dead")
	words := strings.Fields(text)
	return strings.Join(words[max(0, len(words)-40):], " ")
}

// abandon fails what the process was doing, now that it has gone.
func (s *session) abandon(why string) {
	s.dropPrompts(func(*prompt) bool { return true }, why)
	s.closeDialog(why)
	switch r := s.Current; {
	case r == nil:
	case r.State == event.Delivered:
		s.finish(ending{turn: r.Turn, at: time.Now(), text: strings.ToUpper(why[:1]) + why[1:] + ".", failed: true})
	case r.FromQueue:
		s.requeue()
	}
	if s.Current != nil {
		s.settle(event.Failed, why)
	}
}

// close forgets the session. It does nothing to the process.
func (s *session) close(why string) {
	s.dropPrompts(func(*prompt) bool { return true }, why)
	s.m.Cards.WithdrawSession(s.ID, why)
	s.dropQueue(why, everyTask)
	if s.Current != nil {
		s.settle(event.Failed, why)
	}
	s.closed = why
	s.m.driven.Unmark(s.PID)
	if err := s.m.Store.Write(append(s.unsaved, s.m.records.Unset(s.ID))...); err != nil {
		slog.Error("cannot forget a session", "session", s.name(), "error", err)
	}
	s.m.remove(s, why)
}
