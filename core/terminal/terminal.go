// Package terminal is how Voxa reads and types in the terminal where a Claude
// runs. Each app has a back end in a package below this one. What to type, and
// when it is safe, is decided elsewhere.
package terminal

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"

	"voxa/core/proc"
)

// ErrUnreadable is what Screen returns in an app that shows no readable text.
var ErrUnreadable = errors.New("this terminal's screen cannot be read")

// Key is a key press, as the bytes that a terminal sends for it.
type Key string

// The keys that Voxa presses.
const (
	Enter  Key = "\r"
	Escape Key = "\x1b"
	Up     Key = "\x1b[A"
	Down   Key = "\x1b[B"
	CtrlK  Key = "\x0b"
	CtrlS  Key = "\x13"
	CtrlU  Key = "\x15"
)

// Terminal is one pane or tab. Nothing but Close may close or restart it.
type Terminal interface {
	// App names the terminal for people, such as "tmux" or "iTerm2".
	App() string
	// Screen returns the visible text, with its colour escapes where the app gives them.
	Screen(ctx context.Context) (string, error)
	// Submit pastes each piece by itself, calls check, and presses Enter only if
	// that returns nil. An app that cannot paste without Enter calls check first, and
	// one that types slowly calls it all along.
	// Pieces hold no control character but a newline.
	Submit(ctx context.Context, pieces []string, check func() error) error
	// Press presses one key.
	Press(ctx context.Context, key Key) error
	// Close ends Claude by the app's own rule: the pane, the tab, or only the process.
	Close(ctx context.Context) error
}

// Watchable is a terminal that has no window until a command attaches one.
type Watchable interface {
	WatchCommand() []string
}

// Unreliable is a terminal whose app may drop keys without saying so.
type Unreliable interface {
	// Unconfirmed is called when text never reached Claude, and may say why.
	Unconfirmed() error
}

// Backend finds the terminals of one app.
type Backend interface {
	// Find returns, by process id, the terminals of those processes that run in
	// this app. It never launches the app. An error says what to do, such as which
	// permission to grant; terminals returned beside it still count.
	Find(ctx context.Context, claudes []proc.Process) (map[int]Terminal, error)
}

// Launch describes a program to start in a new terminal, with no shell behind it.
type Launch struct {
	// ID is Voxa's id for the session; Name is what people call it.
	ID, Name string
	Dir      string
	Argv     []string
	Env      []string
	// Apart wraps the command of a server that the host starts, so that it gets none of the Mac app's permissions.
	Apart func(argv []string) []string
}

// Host starts the terminals of managed sessions.
type Host interface {
	Launch(ctx context.Context, launch Launch) (term Terminal, pid int, err error)
	// Ephemeral reports whether its terminals end with the daemon.
	Ephemeral() bool
}

// Bracket encodes each piece as a bracketed paste.
func Bracket(pieces []string) string {
	return "\x1b[200~" + strings.Join(pieces, "\x1b[201~\x1b[200~") + "\x1b[201~"
}

// Find matches processes to terminals. Earlier back ends win, so each tty is claimed once.
func Find(ctx context.Context, backends []Backend, claudes []proc.Process) (map[int]Terminal, error) {
	found := map[int]Terminal{}
	var errs []error
	for _, backend := range backends {
		var unclaimed []proc.Process
		for _, p := range claudes {
			if found[p.PID] == nil {
				unclaimed = append(unclaimed, p)
			}
		}
		if len(unclaimed) == 0 {
			break
		}
		terminals, err := backend.Find(ctx, unclaimed)
		maps.Copy(found, terminals)
		errs = append(errs, err)
	}
	return found, errors.Join(errs...)
}

// Grouped is a terminal whose app can give many screens in one call.
type Grouped interface {
	// Group is equal for the terminals that can be read together.
	Group() string
	// Screens returns the plain text of each terminal of the group, or nothing.
	Screens(ctx context.Context, group []Terminal) []string
}

// Screens reads many terminals at once. One that is nil or cannot be read gives "".
func Screens(ctx context.Context, terminals []Terminal) []string {
	screens := make([]string, len(terminals))
	groups := map[string][]int{}
	var reading sync.WaitGroup
	for i, term := range terminals {
		if grouped, ok := term.(Grouped); ok {
			groups[grouped.Group()] = append(groups[grouped.Group()], i)
		} else if term != nil {
			reading.Go(func() { screens[i], _ = term.Screen(ctx) })
		}
	}
	for _, indexes := range groups {
		reading.Go(func() {
			var group []Terminal
			for _, i := range indexes {
				group = append(group, terminals[i])
			}
			for n, screen := range group[0].(Grouped).Screens(ctx, group) {
				screens[indexes[n]] = screen
			}
		})
	}
	reading.Wait()
	return screens
}
