// Package session drives Claude Code sessions. Each has one goroutine that owns
// its state; the Manager knows which there are, and what they are called.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"sync"

	"voxa/core/card"
	"voxa/core/claude"
	"voxa/core/claude/hook"
	"voxa/core/config"
	"voxa/core/event"
	"voxa/core/journal"
	"voxa/core/proc"
	"voxa/core/store"
	"voxa/core/terminal"
)

const (
	preferencesKey = "sessions"
	recentFolders  = 30
)

// Options are what a Manager works with.
type Options struct {
	Config  *config.Config
	Store   *store.Store
	Events  *event.Bus
	Journal *journal.Journal
	Cards   *card.Desk
	// Host starts managed sessions, and Backends find terminals, in order of priority.
	Host     terminal.Host
	Backends []terminal.Backend
	// OpenWindow and Disclaim are nil off the Mac.
	OpenWindow func(ctx context.Context, argv []string) error
	Disclaim   func(argv []string) []string
}

// Manager holds the sessions.
type Manager struct {
	Options
	// ctx ends when the daemon stops.
	ctx      context.Context
	registry claude.Registry
	driven   hook.Driven
	ledger   *ledger
	records  store.Bucket[record]
	prefs    store.Bucket[preferences]
	running  sync.WaitGroup
	// watchRegistry starts the watch with the first session, so an idle Voxa touches nothing of Claude's.
	watchRegistry func() error
	// attaching keeps two calls from attaching one terminal twice.
	attaching sync.Mutex

	mu       sync.Mutex // guards all below, and each session's listing
	sessions []*session
	saved    preferences
	// lost says how the active session ended. No other takes its place unasked,
	// or the next request would go to the wrong project.
	lost string
}

// New loads the sessions that were running when Voxa last stopped. They resume in Run.
func New(ctx context.Context, options Options) (*Manager, error) {
	m := &Manager{
		Options: options, ctx: ctx, registry: claude.RegistryIn(options.Config.ClaudeDir()), driven: hook.DrivenIn(options.Config.Home),
		records: store.NewBucket[record](options.Store, "sessions"), prefs: store.NewBucket[preferences](options.Store, "preferences"),
	}
	m.watchRegistry = sync.OnceValue(func() error { return m.registry.Watch(ctx, m.registryChanged) })
	var ledgerErr, prefsErr error
	m.ledger, ledgerErr = openLedger(m.Store, m.Events)
	m.saved, _, prefsErr = m.prefs.Get(preferencesKey)
	records, err := m.records.All()
	if err := errors.Join(ledgerErr, prefsErr, err); err != nil {
		return nil, fmt.Errorf("cannot read the stored sessions (%w); move voxa.db out of %s and start again", err, m.Config.Home)
	}
	slices.SortFunc(records, func(a, b record) int { return a.Created.Compare(b.Created) })
	for _, r := range records {
		m.sessions = append(m.sessions, newSession(m, r))
	}
	m.rename()
	for _, s := range m.sessions {
		s.announceRestored()
	}
	if len(records) > 0 {
		if _, err := claude.LinkHook(m.Config); err != nil {
			slog.Error("running sessions may have no hooks", "error", err)
		}
	}
	for _, pid := range m.driven.Marked() {
		if _, alive := proc.Get(pid); !alive {
			m.driven.Unmark(pid)
		}
	}
	return m, nil
}

// Run resumes the stored sessions, and returns when the daemon stops and every session has let go.
func (m *Manager) Run() {
	for _, s := range m.all() {
		if s.restored {
			m.running.Go(func() { s.run(s.restore) })
		}
	}
	<-m.ctx.Done()
	m.mu.Lock() // after this, add sees that ctx has ended
	defer m.running.Wait()
	defer m.mu.Unlock()
}

func (m *Manager) all() []*session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.sessions)
}

// add starts the goroutine of a new session. It is listed once its first step has run.
func (m *Manager) add(r record) (*session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ctx.Err() != nil {
		return nil, errStopping
	}
	if len(m.sessions) >= m.Config.MaxSessions {
		return nil, fmt.Errorf("%d sessions are running, which is the limit; close one, or raise max_sessions", len(m.sessions))
	}
	r.Number = m.nextNumber(r.Dir)
	s := newSession(m, r)
	s.restored = false
	m.sessions = append(m.sessions, s)
	m.rename()
	m.running.Go(func() { s.run(nil) })
	return s, nil
}

func (m *Manager) remove(s *session, why string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sessions = slices.DeleteFunc(m.sessions, func(other *session) bool { return other == s })
	if m.saved.Active == s.ID {
		m.lost = why
	}
	if s.listing.shown.ID != "" {
		m.Events.Publish(event.Event{Type: event.TypeSessionClosed, Session: s.ID, Name: s.listing.name, Text: why})
	}
}

// activate makes a session the one that gets requests with no target.
func (m *Manager) activate(s *session) event.Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	recent := slices.DeleteFunc(slices.Clone(m.saved.Recent), func(dir string) bool { return dir == s.listing.dir })
	m.saved = preferences{Active: s.ID, Recent: append([]string{s.listing.dir}, recent[:min(len(recent), recentFolders)]...)}
	m.lost = ""
	if err := m.prefs.Put(preferencesKey, m.saved); err != nil {
		slog.Error("cannot remember the active session", "error", err)
	}
	for _, other := range m.sessions {
		m.show(other, other.listing.shown)
	}
	return s.listing.shown
}

// Switch makes another session the active one. Both keep running.
func (m *Manager) Switch(target string) (event.Session, error) {
	s, err := m.find(target)
	if err != nil {
		return event.Session{}, err
	}
	return m.activate(s), nil
}

// List describes the sessions, oldest first.
func (m *Manager) List() []event.Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	list := []event.Session{}
	for _, s := range m.sessions {
		if s.listing.shown.ID != "" {
			list = append(list, s.listing.shown)
		}
	}
	return list
}

// RecentFolders lists the folders of recent sessions, latest first.
func (m *Manager) RecentFolders() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.saved.Recent)
}

// Receipt returns what became of a request.
func (m *Manager) Receipt(id string) (event.Request, bool) { return m.ledger.receipt(id) }

// Owner returns the id of the session that a process descends from, or "". Its
// environment gives away one that has left its parent behind.
func (m *Manager) Owner(pid int) string {
	if s := m.ancestor(pid); s != nil {
		return s.ID
	}
	env := config.Env(proc.Process{PID: pid}.Env())
	claudePID, _ := strconv.Atoi(env.Get("CLAUDE_PID"))
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		if s.ID == env.Get(hook.SessionVariable) || s.listing.process.PID == cmp.Or(claudePID, -1) {
			return s.ID
		}
	}
	return ""
}

func (m *Manager) ancestor(pid int) *session {
	for p := range proc.Lineage(pid) {
		if s := m.byPID(p.PID); s != nil && s.process().Started == p.Started {
			return s
		}
	}
	return nil
}

func (m *Manager) byPID(pid int) *session {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sessions {
		if s.listing.process.PID == pid {
			return s
		}
	}
	return nil
}

// registryChanged reads the entry here, not in the session's goroutine, so that
// it takes its place after the hooks that came before it.
func (m *Manager) registryChanged(pid int) {
	for _, s := range m.all() {
		if own := s.process().PID; own != 0 && (pid == own || pid == 0) {
			entry := m.registry.Read(own)
			s.post(func() { s.observe(own, entry) })
		}
	}
}
