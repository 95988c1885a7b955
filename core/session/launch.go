package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"voxa/core/claude"
	"voxa/core/claude/hook"
	"voxa/core/claude/transcript"
	"voxa/core/event"
	"voxa/core/proc"
	"voxa/core/terminal"
)

// SetupCure is what to do about a Claude that does not come up, as on its first run.
const SetupCure = "sign in or finish its set-up in its terminal"

// Started describes a session that has just been started or moved.
type Started struct {
	event.Session
	// Card is the start-up dialog that Claude waits on, if any.
	Card *event.Card
	// Unready is set when it shows neither that nor its input box.
	Unready bool
	// Window is set when a terminal window has been opened on it, and WindowError when that failed.
	Window      bool
	WindowError error
}

// Start runs a new Claude in a folder, and makes it the active session. resume
// names a conversation to continue. It returns once Claude is ready or asks something.
func (m *Manager) Start(ctx context.Context, dir, resume string) (Started, error) {
	dir, err := realFolder(dir)
	if err != nil {
		return Started{}, err
	}
	r := record{ID: event.NewID("s"), Kind: event.Managed, Dir: dir, Created: time.Now()}
	if m.Config.Mode == "drive" {
		r.Kind = event.Drive
	}
	s, err := m.add(r)
	if err != nil {
		return Started{}, err
	}
	return s.started(ctx, func() error { return s.launch(resume) })
}

// Relaunch ends the Claude of a managed session and starts it again in dir. In the
// same folder it keeps the conversation and the queue. Unless force is set, it
// fails with ErrBusy where work would be lost.
func (m *Manager) Relaunch(ctx context.Context, id, dir string, force bool) (Started, error) {
	dir, err := realFolder(dir)
	if err != nil {
		return Started{}, err
	}
	s, err := m.find(id)
	if err != nil {
		return Started{}, err
	}
	if _, err := claude.Locate(ctx, m.Config); err != nil {
		return Started{}, err
	}
	return s.started(ctx, func() error {
		switch {
		case s.Kind == event.Attached:
			return fmt.Errorf("%s is your own terminal, which Voxa never restarts; start a new session instead", s.name())
		case !force && !s.starting && (s.status().Busy() || (dir != s.Dir && len(s.Queue) > 0)):
			return fmt.Errorf("%s %w; stop it first", s.name(), ErrBusy)
		}
		if err := s.endProcess(ctx); err != nil {
			return err
		}
		s.abandon("the session was restarted")
		if dir == s.Dir {
			return s.launch(s.resumable())
		}
		const moved = "the session moved to another folder"
		s.dropQueue(moved, everyTask)
		s.m.Cards.WithdrawSession(s.ID, moved)
		s.moveTo(dir)
		return s.launch("")
	})
}

func realFolder(dir string) (string, error) {
	resolved, _ := filepath.EvalSymlinks(dir)
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return "", fmt.Errorf("there is no folder %s; check its name, or make it with make_dir", dir)
	}
	return resolved, nil
}

func (s *session) moveTo(dir string) {
	s.m.mu.Lock()
	defer s.m.mu.Unlock()
	s.Dir, s.Number = dir, s.m.nextNumber(dir)
	s.listing.dir, s.listing.number = s.Dir, s.Number
	s.m.rename()
}

func (s *session) resumable() string {
	if transcript.Size(s.transcriptPath()) == 0 {
		return ""
	}
	return s.Conversation
}

// started runs a launch, waits for Claude to come up, and shows it to the person.
func (s *session) started(ctx context.Context, launch func() error) (Started, error) {
	if err := s.live(launch); err != nil {
		return Started{}, err
	}
	s.await(ctx, startLimit, func() bool { return !s.starting || s.waiting() })
	var result Started
	if err := s.do(func() error {
		if s.dialog != nil {
			c, _ := s.m.Cards.Get(s.dialog.card)
			result.Card = &c
		}
		result.Unready = s.starting && s.dialog == nil
		return nil
	}); err != nil {
		return Started{}, err
	}
	result.Session = s.m.activate(s)
	if s.m.OpenWindow != nil && result.Watch != nil {
		// A first Automation prompt can keep this waiting, and the session does not depend on it.
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		result.WindowError = s.m.OpenWindow(ctx, result.Watch)
		result.Window = result.WindowError == nil
	}
	return result, nil
}

// launch starts the process. If it cannot, the session ends.
func (s *session) launch(resume string) error {
	s.turn, s.delivery, s.entry = turn{rest: event.Idle}, delivery{}, claude.Entry{}
	s.term, s.headless, s.hooked, s.looking, s.stalled = nil, nil, false, false, false
	s.Conversation, s.Transcript, s.Settled = "", "", time.Now()
	s.starting, s.Ephemeral = s.Kind != event.Drive, s.Kind == event.Drive || s.m.Host.Ephemeral()

	pid, err := s.spawn(resume)
	if err == nil {
		process, _ := proc.Get(pid)
		process.PID = pid // even if it has gone already: its last words are still to be read
		if err = s.track(process); err != nil {
			err = errors.Join(err, s.endProcess(s.m.ctx))
		}
	}
	if err != nil {
		s.close(err.Error())
	}
	return err
}

func (s *session) spawn(resume string) (pid int, err error) {
	argv, err := claude.Command(s.m.ctx, s.m.Config, claude.Start{Resume: resume, Headless: s.Kind == event.Drive})
	if err != nil {
		return 0, err
	}
	if s.m.Disclaim != nil {
		argv = s.m.Disclaim(argv)
	}
	env := claude.Env(s.m.Config).With(hook.SessionVariable+"="+s.ID, "PWD="+s.Dir)
	if s.Kind == event.Drive {
		return s.spawnHeadless(argv, env)
	}
	s.term, pid, err = s.m.Host.Launch(s.m.ctx, terminal.Launch{ID: s.ID, Name: s.name(), Dir: s.Dir, Argv: argv, Env: env, Apart: s.m.Disclaim})
	return pid, err
}

func (s *session) spawnHeadless(argv, env []string) (int, error) {
	var headless *claude.Headless
	// Set before any of this work runs, since the session's goroutine is busy here until then.
	inSession := func(work func()) {
		s.post(func() {
			if s.headless == headless {
				work()
			}
		})
	}
	var err error
	headless, err = claude.StartHeadless(argv, env, s.Dir, claude.HeadlessListener{
		Text: func(text string) {
			inSession(func() {
				s.emit(event.Event{Type: event.TypeOutput, Text: text + "\n"})
				s.log("claude", text)
			})
		},
		Asked: func(id string, request hook.Payload) {
			inSession(func() {
				request.Message = id
				s.asked(&prompt{
					Payload: request, Claude: s.PID, Began: time.Now(),
					reply: func(d hook.Decision) error { return headless.Decide(id, d) },
				})
			})
		},
		Cancelled: func(id string) {
			inSession(func() { s.dropPrompts(func(p *prompt) bool { return p.Payload.Message == id }, "") })
		},
		TurnEnded: func(usd float64, interrupted bool) {
			inSession(func() {
				if s.spent = usd; interrupted && s.working {
					s.finish(ending{at: time.Now(), interrupted: true})
					s.endTurn(time.Now())
				}
			})
		},
		Exited: func(complaint string) { inSession(func() { s.exited(complaint) }) },
	})
	if err != nil {
		return 0, err
	}
	s.headless = headless
	return headless.PID, nil
}

// track makes a process this session's Claude: gated, watched and stored.
func (s *session) track(p proc.Process) error {
	s.unwatch()
	s.PID, s.Started, s.trackedAt, s.looking = p.PID, p.Started, time.Now(), false
	s.m.mu.Lock()
	s.listing.process = p
	s.m.mu.Unlock()

	if s.headless == nil { // which reports its own exit, after its last output
		var ctx context.Context
		ctx, s.unwatch = context.WithCancel(s.m.ctx)
		go func() {
			if p.Wait(ctx) == nil {
				s.post(func() {
					if ctx.Err() == nil {
						s.exited("")
					}
				})
			}
		}()
	}
	if err := cmp.Or(s.m.watchRegistry(), s.m.driven.Mark(p.PID, s.rules())); err != nil {
		return fmt.Errorf("cannot watch over Claude (%w); check the disk's free space and permissions", err)
	}
	s.after(0, func() {})
	return s.save()
}

// endProcess ends a Claude that Voxa started, and its pane.
func (s *session) endProcess(ctx context.Context) error {
	if err := s.process().End(ctx); err != nil {
		return err
	}
	s.unwatch()
	s.m.driven.Unmark(s.PID)
	if s.term != nil {
		_ = s.term.Close(ctx) // most often gone with the process
	}
	s.headless = nil
	return nil
}
