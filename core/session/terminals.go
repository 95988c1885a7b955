package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"voxa/core/claude"
	"voxa/core/claude/hook"
	"voxa/core/claude/transcript"
	"voxa/core/config"
	"voxa/core/event"
	"voxa/core/proc"
	"voxa/core/terminal"
)

// OpenTerminal is a terminal in which a Claude runs.
type OpenTerminal struct {
	ID     string       `json:"id"`
	Name   string       `json:"name"`
	Dir    string       `json:"cwd"`
	App    string       `json:"app"`
	Status event.Status `json:"status"`
	Hint   string       `json:"hint"`
	// Age is the seconds since it was last active.
	Age int `json:"age"`
	// Session is set when Voxa drives it.
	Session string `json:"session,omitempty"`

	claude claude.Running
	term   terminal.Terminal
}

// discover finds the open terminals, latest first. problem says why some may be out of reach.
func (m *Manager) discover(ctx context.Context) (open []OpenTerminal, problem error) {
	running, listErr := m.registry.Discover(m.Config.DiscoveryRoot())
	processes := make([]proc.Process, len(running))
	for i, c := range running {
		processes[i] = c.Process
	}
	terminals, findErr := terminal.Find(ctx, m.Backends, processes)
	for _, c := range running {
		t := OpenTerminal{
			ID: fmt.Sprint("t_", c.PID), Name: filepath.Base(c.Dir), Dir: c.Dir, App: "unknown",
			Status: statusOf(c.Entry.Activity), claude: c, term: terminals[c.PID],
		}
		if c.Entry.Activity == claude.Idle || c.Entry.Activity == claude.Waiting {
			t.Age = int(time.Since(c.Entry.Since).Seconds())
		}
		if s := m.byPID(c.PID); s != nil {
			t.Session, t.Name, t.App = s.ID, s.name(), s.info().App
		}
		if t.term != nil {
			t.App = t.term.App()
		}
		open = append(open, t)
	}
	slices.SortStableFunc(open, func(a, b OpenTerminal) int { return cmp.Compare(a.Age, b.Age) })
	return open, errors.Join(listErr, findErr)
}

func statusOf(activity claude.Activity) event.Status {
	return cmp.Or(map[claude.Activity]event.Status{claude.Busy: event.Working, claude.Waiting: event.Waiting}[activity], event.Idle)
}

// Terminals lists this user's open Claude terminals, each with a hint from its screen.
func (m *Manager) Terminals(ctx context.Context) (open []OpenTerminal, problem error) {
	open, problem = m.discover(ctx)
	terms := make([]terminal.Terminal, len(open))
	for i, t := range open {
		terms[i] = t.term
	}
	var reading sync.WaitGroup
	for i, capture := range terminal.Screens(ctx, terms) {
		reading.Go(func() { open[i].describe(capture, m.Config) })
	}
	reading.Wait()
	return open, problem
}

func (t *OpenTerminal) describe(capture string, cfg *config.Config) {
	screen := claude.ParseScreen(capture)
	if t.Hint = screen.Hint; t.claude.Entry.Activity == claude.Unknown {
		t.Status = statusOf(screen.Activity())
	}
	if capture != "" {
		return
	}
	if last, _ := transcript.Recent(transcript.Locate(cfg.ClaudeDir(), t.claude.Entry.Conversation), 1); len(last) > 0 {
		t.Hint = claude.Hint(last[0].Text)
	}
}

// FindTerminal returns the open terminal that a target means. With none, it is
// the only one that Voxa does not drive yet.
func (m *Manager) FindTerminal(ctx context.Context, target string) (OpenTerminal, error) {
	open, problem := m.discover(ctx)
	if len(open) == 0 {
		return OpenTerminal{}, cmp.Or(problem, errors.New("no Claude is open in a terminal; run claude in one, or ask Voxa to start a session"))
	}
	if target = strings.TrimSpace(target); target == "" {
		if own := slices.DeleteFunc(slices.Clone(open), func(t OpenTerminal) bool { return t.Session != "" }); len(own) > 0 {
			open = own
		}
	}
	places := make([]place, len(open))
	for i, t := range open {
		if places[i] = (place{id: t.ID, name: t.Name, dir: t.Dir}); target != "" && t.Session == target {
			target = t.ID
		}
	}
	i := 0
	if target != "" {
		var err error
		if i, err = m.pick("terminal", target, places); err != nil {
			return OpenTerminal{}, err
		}
	} else if len(open) > 1 {
		return OpenTerminal{}, fmt.Errorf("several terminals are open; choose one of %s", m.describe(places))
	}
	if t := open[i]; t.term == nil && t.Session == "" {
		return t, cmp.Or(problem, fmt.Errorf("Voxa cannot type in the terminal of %s; run Claude inside tmux there", t.Name))
	}
	return open[i], nil
}

// Attached describes a terminal that Voxa has just begun to drive.
type Attached struct {
	event.Session
	// HooksAdded is set when Voxa has changed the person's Claude settings, and HooksError when it could not.
	HooksAdded bool
	HooksError error
}

// Attach drives an open terminal, and makes it the active session. It restarts nothing.
func (m *Manager) Attach(ctx context.Context, target string) (Attached, error) {
	m.attaching.Lock()
	defer m.attaching.Unlock()
	t, err := m.FindTerminal(ctx, target)
	if err != nil {
		return Attached{}, err
	}
	if t.Session != "" {
		info, err := m.Switch(t.Session)
		return Attached{Session: info}, err
	}
	s, err := m.add(record{ID: event.NewID("s"), Kind: event.Attached, Dir: t.Dir, Created: time.Now(), Settled: time.Now()})
	if err != nil {
		return Attached{}, err
	}
	if err := s.do(func() error {
		s.term = t.term
		err := s.track(t.claude.Process)
		if err != nil {
			s.close(err.Error())
			return err
		}
		s.observe(s.PID, t.claude.Entry)
		return nil
	}); err != nil {
		return Attached{}, err
	}
	var result Attached
	// One that Voxa started, and has lost track of, still has its own hooks.
	if config.Env(t.claude.Env()).Get(hook.SessionVariable) == "" {
		result.HooksAdded, result.HooksError = claude.InstallHooks(ctx, m.Config, t.claude.Entry.Version)
	}
	s.post(func() { s.awaitHooks(t.claude.Entry.Version) })
	result.Session = m.activate(s)
	return result, nil
}

// Detach stops driving an attached terminal, and leaves it as it is.
func (m *Manager) Detach(target string) (event.Session, error) {
	return m.with(target, func(s *session) error {
		if s.Kind != event.Attached {
			return fmt.Errorf("Voxa started %s, so it cannot be detached; switch to another session, or close this one", s.name())
		}
		s.close("Voxa detached from " + s.name())
		return nil
	})
}

// Closing names the very Claude that a card offers to close.
type Closing struct {
	PID     int   `json:"pid"`
	Started int64 `json:"started"`
	// Name, Dir and Session are for the card.
	Name    string `json:"name"`
	Dir     string `json:"dir"`
	Session string `json:"session,omitempty"`
}

// ToClose finds what closing a target would end: a session, or else an open terminal.
func (m *Manager) ToClose(ctx context.Context, target string) (Closing, error) {
	t, err := m.FindTerminal(ctx, target)
	if s, sessionErr := m.find(target); sessionErr == nil && (target == "" || err != nil && s.info().Kind == event.Drive || s.ID == target) {
		return Closing{PID: s.process().PID, Started: s.process().Started, Name: s.name(), Dir: s.info().Dir, Session: s.ID}, nil
	}
	return Closing{PID: t.claude.PID, Started: t.claude.Started, Name: t.Name, Dir: t.Dir, Session: t.Session}, err
}

// ErrGone means that the Claude to be closed has exited already.
var ErrGone = errors.New("that Claude has exited already; nothing was closed")

// Close ends a Claude, and its pane or tab where the terminal's rule says so.
func (m *Manager) Close(ctx context.Context, c Closing) error {
	process, alive := proc.Get(c.PID)
	if !alive || process.Started != c.Started {
		return ErrGone
	}
	s := m.byPID(c.PID)
	if s == nil {
		found, err := terminal.Find(ctx, m.Backends, []proc.Process{process})
		if found[c.PID] == nil {
			return cmp.Or(err, errors.New("that terminal cannot be found any more; close it by hand"))
		}
		return closeTerminal(ctx, found[c.PID], process)
	}
	return s.do(func() (err error) {
		if s.Kind != event.Attached {
			err = s.endProcess(ctx)
		} else if err = s.findTerminal(); err == nil {
			err = closeTerminal(ctx, s.term, process)
		}
		if err == nil {
			s.close(s.name() + " was closed")
		}
		return err
	})
}

func closeTerminal(ctx context.Context, term terminal.Terminal, process proc.Process) error {
	if err := term.Close(ctx); err != nil {
		return err
	}
	return process.End(ctx)
}
