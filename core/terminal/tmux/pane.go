package tmux

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"voxa/core/event"
	"voxa/core/terminal"
)

type pane struct {
	server
	// id is tmux's own, such as %3, which no other pane of this server will get.
	id      string
	session string
}

func (p *pane) App() string { return "tmux" }

func (p *pane) WatchCommand() []string {
	return slices.Concat([]string{p.program}, p.socket, []string{"attach", "-t", p.session})
}

func (p *pane) Screen(ctx context.Context) (string, error) {
	// In tmux 3.2 the notice of a dead pane scrolls its first line away.
	capture := "capture-pane -p -e -t " + p.id
	return p.run(ctx, "if-shell", "-F", "-t", p.id, "#{pane_dead}", capture+" -S -1", capture)
}

func (p *pane) Group() string { return strings.Join(p.socket, " ") }

func (p *pane) Screens(ctx context.Context, group []terminal.Terminal) []string {
	divider := event.NewID("voxa")
	var args []string
	for _, other := range group {
		args = append(args, "capture-pane", "-p", "-t", other.(*pane).id, ";", "display-message", "-p", divider, ";")
	}
	printed, _ := p.run(ctx, args...)
	screens := strings.Split(printed, divider+"\n")
	return screens[:len(screens)-1]
}

func (p *pane) Submit(ctx context.Context, pieces []string, check func() error) error {
	// In copy mode tmux would leave out the brackets.
	script := []string{"copy-mode -q -t " + p.id}
	buffer := event.NewID("voxa")
	for _, piece := range pieces {
		// A paste into a dead pane crashes tmux 3.3, with every session.
		script = append(script, fmt.Sprintf("if-shell -F -t %[1]s '#{?pane_dead,0,1}' { set-buffer -b %[2]s -- %[3]s ; paste-buffer -p -r -d -b %[2]s -t %[1]s }", p.id, buffer, quote(piece)))
	}
	if err := p.script(ctx, strings.Join(script, "\n")+"\n"); err != nil {
		return err
	}
	if err := check(); err != nil {
		return err
	}
	return p.Press(ctx, terminal.Enter)
}

// Press sends a key to this pane alone, even in copy mode or a window whose panes are synchronized.
func (p *pane) Press(ctx context.Context, key terminal.Key) error {
	send := fmt.Sprintf("send-keys -t %s -H % x", p.id, string(key))
	alone := fmt.Sprintf("set -p -t %[1]s synchronize-panes off ; %[2]s ; set -pu -t %[1]s synchronize-panes", p.id, send)
	_, err := p.run(ctx, "copy-mode", "-q", "-t", p.id, ";", "if-shell", "-F", "-t", p.id, "#{pane_synchronized}", alone, send)
	return err
}

// Close kills the pane. Its session goes too only when it has no other.
func (p *pane) Close(ctx context.Context) error {
	_, err := p.run(ctx, "kill-pane", "-t", p.id)
	return err
}
