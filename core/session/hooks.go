package session

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"time"

	"voxa/core/claude"
	"voxa/core/claude/hook"
	"voxa/core/control"
	"voxa/core/event"
	"voxa/core/proc"
)

// Hook serves one run of voxa-hook.
func (m *Manager) Hook(ctx context.Context, conn *control.Conn, message hook.Message) error {
	s := m.byPID(message.Claude)
	if s == nil && message.Managed {
		s = m.adopt(message.Claude)
	}
	switch {
	case s == nil:
	case message.Event == hook.PermissionRequest:
		return s.holdPrompt(conn.UntilHangup(ctx), conn, message)
	case message.Event == hook.PreToolUse:
		// The tool waits for the session's goroutine, so no dialog can open while Voxa types.
		taken := make(chan struct{})
		s.post(func() {
			close(taken)
			s.hear(message)
		})
		select {
		case <-taken:
		case <-s.done:
		}
	default:
		s.post(func() { s.hear(message) })
	}
	return conn.Send(hook.Decision{})
}

// adopt follows a managed Claude that a version manager's shim started as its child.
func (m *Manager) adopt(pid int) *session {
	s := m.ancestor(pid)
	child, alive := proc.Get(pid)
	if s == nil || !alive || s.do(func() error { return s.track(child) }) != nil {
		return nil
	}
	return s
}

// hear takes in one event.
func (s *session) hear(h hook.Message) {
	if h.Claude != s.PID {
		return // from before a relaunch
	}
	s.hooked = true
	inMain := h.Agent == ""
	if inMain {
		s.follow(h.Conversation, h.Transcript)
	}
	switch h.Event {
	case hook.UserPromptSubmit:
		s.beginTurn(h.Began)
		s.prompted(h.Prompt, h.Turn)
	case hook.PreToolUse:
		if inMain {
			s.beginTurn(h.Began)
		}
		s.doing = claude.Step(h.Payload)
		s.emit(event.Event{Type: event.TypeOutput, Text: s.doing, Step: true})
		s.log("tool", s.doing)
	case hook.PostToolUse, hook.PostToolUseFailure:
		s.toolEnded(h.Payload)
	case hook.MessageDisplay:
		if inMain {
			s.output(s.stream.add(h.Payload))
		}
	case hook.Stop, hook.StopFailure:
		if !inMain || s.awaitsReceipt(h) {
			return
		}
		s.finish(ending{
			turn: h.Turn, at: h.Began, text: h.Result, failed: h.Event == hook.StopFailure, interim: h.AwaitsAgents(),
		})
		s.endTurn(h.Began)
	case hook.Interrupt:
		s.finish(ending{at: h.Began, interrupted: true})
		s.endTurn(h.Began)
	}
}

// awaitsReceipt puts off a turn's end while the transcript may yet show that it answers
// the current request, whose own hook can have come before the hooks were loaded.
func (s *session) awaitsReceipt(end hook.Message) bool {
	unconfirmed := func() bool { return s.Current != nil && s.Current.State == event.Queued && end.Began.After(s.Settled) }
	if unconfirmed() {
		s.catchUp()
	}
	if !unconfirmed() || time.Since(end.Began) > registryLag {
		return false
	}
	s.after(50*time.Millisecond, func() { s.hear(end) })
	return true
}

func (s *session) output(text string) {
	if text != "" {
		s.emit(event.Event{Type: event.TypeOutput, Text: text})
	}
}

func (s *session) grantPasses(r *request) {
	for _, command := range r.Passes {
		if err := s.m.driven.GrantPass(s.PID, r.Turn, command); err != nil {
			slog.Warn("an approved command will be asked about again", "error", err)
		}
	}
}

func promptID(h hook.Message) string {
	sum := sha256.Sum256(fmt.Append(nil, h.Claude, h.Began.UnixNano(), h.Agent))
	return fmt.Sprintf("c_%x", sum[:4])
}

// awaitHooks holds requests back until an attached Claude has loaded the hooks that gate it.
func (s *session) awaitHooks(running claude.Version) {
	wait := claude.UntilHooksLoad(s.m.Config)
	if wait > 0 && claude.MayMissHooks(running) {
		s.after(wait, func() { claude.ReannounceHooks(s.m.Config) })
		wait += claude.HooksLoad
	}
	s.notReadyFor(wait)
}

// missHooks follows a request that an attached Claude finished without one hook.
func (s *session) missHooks() {
	switch s.hookless++; s.hookless {
	case 1:
		claude.ReannounceHooks(s.m.Config)
	case 3:
		s.emit(event.Event{Type: event.TypeNotice, Text: fmt.Sprintf(
			"Claude is not running Voxa's hooks in %s, so its commands are not gated. Restart it there, without disableAllHooks.", s.name())})
	}
}
