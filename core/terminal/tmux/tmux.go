package tmux

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"voxa/core/config"
	"voxa/core/proc"
	"voxa/core/terminal"
)

// privateSocket is where managed sessions run.
const privateSocket = "voxa"

// Tmux finds panes on any socket, and starts new ones on Voxa's own.
type Tmux struct {
	program string
	env     config.Env
}

// New returns nil when tmux is not installed.
func New(cfg *config.Config) *Tmux {
	program := cfg.LookPath(cfg.Tmux)
	if program == "" {
		return nil
	}
	return &Tmux{program: program, env: cfg.ChildEnv()}
}

// Ephemeral is false: tmux outlives Voxa.
func (*Tmux) Ephemeral() bool { return false }

// Launch starts a program as the only pane of a new session.
func (t *Tmux) Launch(ctx context.Context, launch terminal.Launch) (terminal.Terminal, int, error) {
	// A running server has the environment of its first session. Naming each
	// variable copies this one's instead, and keeps keys off the command line.
	var names []string
	for _, entry := range launch.Env {
		name, _, _ := strings.Cut(entry, "=")
		if name != "TERM" && !strings.ContainsAny(name, " ,;*?[") {
			names = append(names, name)
		}
	}
	session := sessionName(launch)
	args := []string{
		"start-server", ";", "set", "-g", "update-environment", strings.Join(names, " "), ";",
		"set", "-g", "remain-on-exit", "failed", ";", // so that Claude's last words can be read
		"set", "-gq", "remain-on-exit-format", "", ";",
		// A killed Claude has none, and still asks for focus events, which in a dead pane crash tmux 3.3 and 3.4.
		"set-hook", "-g", "pane-died", "if-shell -F '#{pane_dead_signal}' kill-pane", ";",
		"set", "-s", "focus-events", "on", ";", "set", "-s", "escape-time", "10", ";",
		"new-session", "-d", "-P", "-F", "#{pane_id} #{pane_pid}", "-s", session, "-x", "120", "-y", "40", "--",
	}
	for _, arg := range launch.Argv {
		if strings.HasSuffix(arg, ";") { // which would end tmux's command
			arg = arg[:len(arg)-1] + `\;`
		}
		args = append(args, arg)
	}
	// A person who attaches must not replace the session's environment with a blank one.
	args = append(args, ";", "set", "-g", "update-environment", "")

	printed, err := t.startSession(ctx, launch, args)
	if err != nil && strings.Contains(err.Error(), "server exited") { // it was leaving with its last session
		printed, err = t.startSession(ctx, launch, args)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("%w, and that tmux is version 3.2 or later", err)
	}
	id, pidText, _ := strings.Cut(strings.TrimSpace(printed), " ")
	pid, err := strconv.Atoi(pidText)
	return &pane{server: t.server(filepath.Join(t.socketDir(), privateSocket)), id: id, session: session}, pid, err
}

func (t *Tmux) startSession(ctx context.Context, launch terminal.Launch, args []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	cmd := server{program: t.program, socket: []string{"-L", privateSocket}, env: launch.Env}.command(ctx, args...)
	cmd.Dir = launch.Dir // not -c, which would expand a # in the path
	if launch.Apart != nil {
		cmd.Args = launch.Apart(cmd.Args)
		cmd.Path = cmd.Args[0]
	}
	return output(cmd)
}

func sessionName(launch terminal.Launch) string {
	name := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, launch.Name)
	return cmp.Or(strings.Trim(name, "-"), "claude") + "-" + strings.ToLower(rand.Text()[:4])
}

func (t *Tmux) socketDir() string {
	dir := filepath.Join(cmp.Or(t.env.Get("TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(os.Getuid()))
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

func (t *Tmux) server(path string) server {
	s := server{program: t.program, socket: []string{"-S", path}, env: t.env}
	if filepath.Dir(path) == t.socketDir() {
		s.socket = []string{"-L", filepath.Base(path)}
	}
	return s
}

// Find asks each server that could hold one of the processes for its panes' ttys.
func (t *Tmux) Find(ctx context.Context, claudes []proc.Process) (map[int]terminal.Terminal, error) {
	var sockets []string
	for _, p := range claudes {
		if path, _, named := strings.Cut(config.Env(p.Env()).Get("TMUX"), ","); named {
			sockets = append(sockets, path)
		} else if underTmux(p) {
			usual, _ := filepath.Glob(filepath.Join(t.socketDir(), "*"))
			sockets = append(sockets, usual...)
		}
	}
	slices.Sort(sockets)

	var (
		mu     sync.Mutex
		asking sync.WaitGroup
		found  = map[int]terminal.Terminal{}
	)
	for _, path := range slices.Compact(sockets) {
		asking.Go(func() {
			panes := t.server(path).panesByTTY(ctx)
			mu.Lock()
			defer mu.Unlock()
			for _, p := range claudes {
				if pane := panes[p.TTY()]; pane != nil {
					found[p.PID] = pane
				}
			}
		})
	}
	asking.Wait()
	return found, nil
}

func underTmux(p proc.Process) bool {
	for ancestor := range proc.Lineage(p.Parent) {
		if strings.HasPrefix(ancestor.Name, "tmux") {
			return true
		}
	}
	return false
}

// panesByTTY is empty for a socket whose server has gone.
func (s server) panesByTTY(ctx context.Context) map[string]*pane {
	// A dead pane keeps the name of a tty that another may have now.
	listing, _ := s.run(ctx, "list-panes", "-a", "-F", "#{?pane_dead,-,#{pane_tty}} #{pane_id} #{session_name}")
	panes := map[string]*pane{}
	for line := range strings.Lines(listing) {
		if fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3); len(fields) == 3 {
			panes[fields[0]] = &pane{server: s, id: fields[1], session: fields[2]}
		}
	}
	return panes
}
