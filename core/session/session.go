package session

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"voxa/core/claude"
	"voxa/core/claude/transcript"
	"voxa/core/event"
	"voxa/core/gate"
	"voxa/core/journal"
	"voxa/core/proc"
	"voxa/core/store"
	"voxa/core/terminal"
)

// session is one Claude. Only its goroutine touches the fields below inbox; others
// reach it through post, do and await.
type session struct {
	m        *Manager
	listing  listing
	restored bool
	done     chan struct{}
	inbox    chan func()

	record
	// A session has a terminal or is headless; neither while its terminal cannot be found.
	term     terminal.Terminal
	headless *claude.Headless
	// unwatch stops waiting for the process's exit.
	unwatch context.CancelFunc

	// entry is the latest reading of the registry.
	entry claude.Entry
	// hooked is set once a hook has been heard; starting, until Claude first shows its box.
	hooked, starting bool
	// stalled is set when a start shows neither a box nor a dialog, and will not go on by itself.
	stalled bool
	// hookless counts the requests that it has finished without one.
	hookless int
	turn
	delivery
	prompts []*prompt
	dialog  *openDialog
	// looking is set while a look at the screen is due.
	looking bool
	// trackedAt is when Voxa began to follow this process, and unreadAt the last wait that it could not read.
	trackedAt, unreadAt time.Time
	stream              textStream

	meter *transcript.Meter
	// spent is a headless Claude's own figure for the conversation's cost.
	spent float64

	// unsaved holds the ledger's changes, and dirty says that they or the record need saving.
	unsaved []store.Change
	dirty   bool
	waiters []*waiter
	// closed is why the session ended.
	closed string
}

type waiter struct {
	holds func() bool
	met   chan struct{}
}

func newSession(m *Manager, r record) *session {
	return &session{
		m: m, record: r, restored: true, done: make(chan struct{}), inbox: make(chan func(), 256), unwatch: func() {},
		listing: listing{dir: r.Dir, number: r.Number, process: proc.Process{PID: r.PID, Started: r.Started}},
		rest:    event.Idle,
	}
}

func (s *session) run(first func()) {
	defer close(s.done)
	defer func() { s.unwatch() }()
	if first != nil {
		s.step(first)
	}
	for s.closed == "" {
		select {
		case work := <-s.inbox:
			s.step(work)
		case <-s.m.ctx.Done():
			s.suspend()
			return
		}
	}
}

// step does one piece of work and all that follows from it. Readers hear first, and the disk last.
func (s *session) step(work func()) {
	work()
	if s.closed != "" {
		return
	}
	s.advanceQueue()
	s.watchScreen()
	s.publish()
	s.waiters = slices.DeleteFunc(s.waiters, func(w *waiter) bool {
		met := w.holds()
		if met {
			close(w.met)
		}
		return met
	})
	if s.dirty {
		if err := s.save(); err != nil {
			slog.Error("cannot save a session", "session", s.name(), "error", err)
		}
	}
}

// post hands work to the session's goroutine, if it is still there to take it.
func (s *session) post(work func()) {
	select {
	case s.inbox <- work:
	case <-s.done:
	}
}

// do runs work in the session's goroutine and waits for it, and for what it changed to be published.
func (s *session) do(work func() error) error {
	result := make(chan error, 1)
	s.post(func() {
		err := work()
		if s.closed == "" {
			s.publish()
		}
		result <- err
	})
	select {
	case err := <-result:
		return err
	case <-s.done:
	}
	select {
	case err := <-result: // the work itself ended the session
		return err
	default:
		return s.endedError()
	}
}

func (s *session) endedError() error {
	if s.m.ctx.Err() != nil {
		return errStopping
	}
	return fmt.Errorf("%s; start the session again", s.closed)
}

// live is do, after taking in what the registry says at this moment.
func (s *session) live(work func() error) error {
	pid := s.process().PID
	entry := s.m.registry.Read(pid)
	return s.do(func() error {
		s.observe(pid, entry)
		if s.PID != 0 && !s.process().Alive() {
			s.exited("")
		}
		if s.closed != "" {
			return s.endedError()
		}
		return work()
	})
}

// await reports whether a condition, tested in the session's goroutine, comes to hold in time.
func (s *session) await(ctx context.Context, limit time.Duration, holds func() bool) bool {
	w := &waiter{holds: holds, met: make(chan struct{})}
	s.post(func() { s.waiters = append(s.waiters, w) })
	timeout := time.NewTimer(limit)
	defer timeout.Stop()
	select {
	case <-w.met:
		return true
	case <-timeout.C:
	case <-ctx.Done():
	case <-s.done:
	}
	s.post(func() { s.waiters = slices.DeleteFunc(s.waiters, func(other *waiter) bool { return other == w }) })
	return false
}

// after runs work in the session's goroutine later, with a fresh reading of the registry.
func (s *session) after(delay time.Duration, work func()) {
	pid := s.PID
	time.AfterFunc(delay, func() {
		entry := s.m.registry.Read(pid)
		s.post(func() {
			if pid == s.PID {
				s.observe(pid, entry)
				work()
			}
		})
	})
}

func (s *session) save() error {
	err := s.m.Store.Write(s.changes()...)
	if err == nil {
		s.unsaved, s.dirty = nil, false
	}
	return err
}

func (s *session) changes() []store.Change {
	return append(slices.Clip(s.unsaved), s.m.records.Set(s.ID, s.record))
}

func (s *session) status() event.Status {
	switch {
	case s.waiting():
		return event.Waiting
	case s.working || s.awaitsAgents || s.Current != nil || s.shell:
		return event.Working
	}
	return s.rest
}

// waiting reports whether Claude needs the person. The registry lags behind a turn's end.
func (s *session) waiting() bool {
	return len(s.prompts) > 0 || s.dialog != nil || s.needsSetup() || (s.entry.Activity == claude.Waiting && s.entry.Since.After(s.promptsEnded))
}

func (s *session) needsSetup() bool { return s.starting && s.stalled }

func (s *session) publish() {
	if s.PID == 0 {
		return
	}
	info := event.Session{
		ID: s.ID, Dir: s.Dir, Kind: s.Kind, Status: s.status(), Step: s.doing, Watch: s.watchCommand(),
		Ephemeral: s.Ephemeral, Queued: len(s.Queue), Paused: s.Paused,
	}
	if s.term != nil {
		info.App = s.term.App()
	}
	if info.Queued > 0 && info.Status == event.Waiting {
		info.Paused = cmp.Or(s.Paused, "Claude is waiting for your answer")
	}
	s.m.mu.Lock()
	defer s.m.mu.Unlock()
	s.m.show(s, info)
}

func (s *session) watchCommand() []string {
	if watchable, ok := s.term.(terminal.Watchable); ok {
		return watchable.WatchCommand()
	}
	if s.Kind != event.Drive {
		return nil
	}
	return []string{"env", "VOXA_HOME=" + s.m.Config.Home, cmp.Or(s.m.Config.Sibling("voxa"), "voxa"), "log", "-f", "--session", s.ID}
}

// info, name and process are safe in any goroutine.
func (s *session) info() event.Session { return s.listed().shown }

func (s *session) name() string { return s.listed().name }

func (s *session) process() proc.Process { return s.listed().process }

func (s *session) listed() listing {
	s.m.mu.Lock()
	defer s.m.mu.Unlock()
	return s.listing
}

func (s *session) rules() gate.Context { return gate.NewContext(s.m.Config, s.Dir, s.Dir) }

func (s *session) emit(e event.Event) {
	e.Session, e.Name = s.ID, s.name()
	s.m.Events.Publish(e)
}

// log keeps a readable record of a headless session, which has no screen to watch.
func (s *session) log(kind, text string) {
	if s.Kind == event.Drive {
		s.m.Journal.Add(journal.Entry{Kind: kind, Session: s.ID, Name: s.name(), Text: text})
	}
}

// own stamps a card as this session's.
func (s *session) own(c event.Card) event.Card {
	c.Session, c.Name, c.Dir = s.ID, s.name(), s.Dir
	return c
}
