package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"voxa/core/claude"
	"voxa/core/claude/transcript"
	"voxa/core/event"
	"voxa/core/terminal"
)

// shellLimit bounds a command in shell mode, such as a commit whose hooks run the tests.
const shellLimit = 15 * time.Minute

// Stop interrupts the turn, and keeps the conversation. stopped is false when there was nothing to stop.
func (m *Manager) Stop(ctx context.Context, target string) (info event.Session, stopped bool, err error) {
	s, err := m.find(target)
	if err != nil {
		return info, false, err
	}
	// A request that is being typed has to arrive before it can be stopped.
	s.await(ctx, confirmLimit, func() bool { return s.Current == nil || s.Current.State != event.Queued })
	// In vim mode, or over a menu, the first Esc does something else.
	for range 3 {
		pressed := false
		err = s.live(func() (err error) {
			pressed, err = s.interrupt(!stopped)
			return err
		})
		stopped = stopped || pressed
		if err != nil || !pressed || s.await(ctx, 2*time.Second, func() bool { return !s.working && !s.unexplained && !s.waiting() }) {
			return s.info(), stopped, err
		}
	}
	return s.info(), false, fmt.Errorf("%s did not stop; look at its terminal", s.name())
}

// interrupt presses Esc only when it has something to end: two on an idle Claude open its rewind menu.
func (s *session) interrupt(first bool) (pressed bool, err error) {
	if s.awaitsAgents && !s.working {
		s.finish(ending{at: time.Now(), interrupted: true})
		s.doing = ""
	}
	if len(s.Queue) > 0 && s.Paused == "" && s.working {
		s.pause("you stopped Claude")
	}
	if s.headless != nil {
		if !s.working {
			return false, nil
		}
		return true, s.headless.Interrupt()
	}
	keyboard, err := s.keyboard(true)
	if err != nil {
		return false, err
	}
	if !s.working && !s.waiting() {
		if screen, err := keyboard.Look(s.m.ctx); !first || err != nil || screen.Box || s.starting {
			return false, nil //nolint:nilerr // an idle Claude whose screen cannot be read has nothing to stop
		}
	}
	return true, s.pressEscape(keyboard)
}

func (s *session) pressEscape(keyboard claude.Keyboard) error {
	if err := keyboard.Safe(); err != nil {
		return err
	}
	return s.term.Press(s.m.ctx, terminal.Escape)
}

// Escape presses Esc, the one raw key that cannot approve anything.
func (m *Manager) Escape(target string) (event.Session, error) {
	return m.with(target, func(s *session) error {
		keyboard, err := s.keyboard(true)
		if err != nil {
			return err
		}
		return s.pressEscape(keyboard)
	})
}

// Screen returns what the session's terminal shows.
func (m *Manager) Screen(ctx context.Context, target string) (string, error) {
	var term terminal.Terminal
	if _, err := m.with(target, func(s *session) error {
		err := s.findTerminal()
		term = s.term
		return err
	}); err != nil {
		return "", err
	}
	return term.Screen(ctx)
}

// Command runs one of Claude's own slash commands.
func (m *Manager) Command(ctx context.Context, target, command string) (event.Session, error) {
	command, err := claude.SlashCommand(command)
	if err != nil {
		return event.Session{}, err
	}
	s, err := m.find(target)
	if err != nil {
		return event.Session{}, err
	}
	// A headless Claude names its conversation only once it is up.
	s.await(ctx, registryLag, func() bool { return s.Conversation != "" })
	var before string
	if err := s.whenFree(ctx, func() error {
		before = s.Conversation
		s.log("you", command)
		_, err := s.submit(command, func() error { return nil })
		return err
	}); err != nil {
		return s.info(), err
	}
	// The rest show no sure sign; a short wait keeps the next request from overtaking them.
	took := s.await(ctx, time.Second, func() bool { return s.working || s.Conversation != before })
	if command == "/clear" && !s.await(ctx, confirmLimit, func() bool { return s.Conversation != before && !s.working }) {
		return s.info(), fmt.Errorf("%s did not clear its conversation; look at its terminal", s.name())
	}
	if !took {
		err = s.live(func() error { return s.checkTaken(command) })
	}
	return s.info(), err
}

func (s *session) checkTaken(command string) error {
	if keyboard, err := s.keyboard(false); err == nil {
		if screen, _ := keyboard.Look(s.m.ctx); screen.Holds(command) {
			keyboard.TakeBack(s.m.ctx, command)
			return fmt.Errorf("Claude did not take %s; look at its terminal", command)
		}
	}
	return nil
}

// Shell runs a command that the person has approved where they can see it: in
// Claude's shell mode or, for a headless session, in its log. It returns the output.
func (m *Manager) Shell(ctx context.Context, id, command string) (string, error) {
	s, err := m.find(id)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, shellLimit)
	defer cancel()
	var headless bool
	var offset int64
	if err := s.whenFree(ctx, func() (err error) {
		headless, offset = s.headless != nil, transcript.Size(s.transcriptPath())
		if s.log("shell", command); !headless {
			_, err = s.submit("!"+command, func() error { return nil })
		}
		s.shell, s.remarking = err == nil, err == nil && !headless
		return err
	}); err != nil {
		return "", err
	}
	defer func() { _ = s.do(func() error { s.shell = false; return nil }) }()
	if headless {
		return s.runBeside(ctx, command)
	}
	return s.awaitShell(ctx, offset)
}

func (s *session) runBeside(ctx context.Context, command string) (string, error) {
	cmd := exec.CommandContext(ctx, "/bin/bash", "-c", command)
	cmd.Dir, cmd.Env, cmd.WaitDelay = s.info().Dir, s.m.Config.ChildEnv(), time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // so that a password prompt fails instead of waiting
	printed, err := cmd.CombinedOutput()
	output := strings.TrimSpace(string(printed))
	s.post(func() { s.log("output", cmp.Or(output, "(no output)")) })
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		err = nil // shell mode gives no exit code either; callers check the effect
	}
	return output, err
}

// awaitShell reads the output from the transcript, since shell mode fires no hook.
func (s *session) awaitShell(ctx context.Context, offset int64) (string, error) {
	lastBusy := time.Now()
	for pause := 10 * time.Millisecond; time.Since(lastBusy) < confirmLimit; pause = min(2*pause, 250*time.Millisecond) {
		var path string
		if err := s.live(func() error {
			if path = s.transcriptPath(); s.working {
				lastBusy = time.Now()
			}
			return nil
		}); err != nil {
			return "", err
		}
		for _, t := range transcript.Turns(path, offset) {
			if t.Shell != nil {
				return *t.Shell, nil
			}
		}
		select {
		case <-ctx.Done():
			return "", fmt.Errorf("the command is still running in %s; look at its terminal", s.name())
		case <-time.After(pause):
		}
	}
	return "", fmt.Errorf("the command did not finish in %s; look at its terminal", s.name())
}
