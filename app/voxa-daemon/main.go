// Command voxa-daemon is Voxa without a menu, which `voxa serve` becomes. It is a
// program of its own so that every other command starts without its libraries.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"voxa/app/console"
	"voxa/core/claude/hook"
	"voxa/core/config"
	"voxa/core/daemon"
	"voxa/core/event"
)

func main() {
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, "voxa:", err)
		os.Exit(1)
	}
}

func serve() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// Handled, so that Voxa outlives a reader of its output; not ignored, which its children would inherit.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	cfg, err := config.Load(os.Environ())
	if err != nil {
		return err
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	d, err := daemon.Start(cfg, daemon.Platform{})
	if err != nil {
		return err
	}
	fmt.Println("Voxa is running. Press Ctrl-C to stop it.")
	nameMissing(cfg)
	console.PrintInvitation(os.Stdout, d.Invite())
	go func() { _ = console.ConfirmPhones(ctx, os.Stdout, cfg.Socket(), false) }()
	go announceSessions(ctx, d.Events)
	go paceCollector(ctx, d.Events)
	<-ctx.Done()
	return d.Close()
}

func nameMissing(cfg *config.Config) {
	if cfg.LookPath(cfg.Claude) == "" {
		fmt.Println("\nClaude Code is missing: run `npm install -g @anthropic-ai/claude-code`, and then `claude` once to sign in.")
	}
	if cfg.LookPath(cfg.Tmux) == "" {
		fmt.Println("\ntmux is missing, so sessions will end when Voxa does: `brew install tmux` or `apt install tmux`, and restart Voxa.")
	}
}

// announceSessions says how to watch each session, since no window opens for it here.
func announceSessions(ctx context.Context, events *event.Bus) {
	announced := map[string]string{}
	_ = events.Follow(ctx, func(e event.Event) error {
		if e.Type == event.TypeSessionClosed {
			delete(announced, e.Session)
		}
		if e.Info == nil || e.Info.Kind == event.Attached {
			return nil
		}
		if command := hook.ShellWords(e.Info.Watch); command != "" && command != announced[e.Session] {
			announced[e.Session] = command
			fmt.Printf("\nTo watch %q: %s\n", e.Name, command)
		}
		return nil
	})
}

// paceCollector keeps the small heap tight at rest, and collects seldom on a call, where a collection delays audio.
func paceCollector(ctx context.Context, events *event.Bus) {
	const atRest, onCall, lull = 50, 200, 3 * time.Second
	debug.SetGCPercent(atRest)
	live, trim := false, time.AfterFunc(lull, debug.FreeOSMemory)
	_ = events.Follow(ctx, func(e event.Event) error {
		if e.Type == event.TypeCall {
			percent := atRest
			if live = e.Live; live {
				percent = onCall
			}
			debug.SetGCPercent(percent)
		}
		if trim.Stop(); !live {
			trim.Reset(lull)
		}
		return nil
	})
}
