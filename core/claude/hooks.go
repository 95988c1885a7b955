package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"voxa/core/claude/hook"
	"voxa/core/claude/settings"
	"voxa/core/config"
)

// promptTimeout is how long, in seconds, a prompt's hook may wait for the person: a week.
const promptTimeout = 7 * 24 * 3600

// The releases from which Claude has the hook options that Voxa uses.
var (
	sinceArgs      = Version{2, 1, 139}
	sinceOnFailure = Version{2, 1, 295}
)

// listener is one hook that Voxa registers. Naming an event that a release lacks
// opens a blocking warning, so each says since when it is known to exist.
type listener struct {
	event, matcher string
	since          Version
	// gates marks the hooks that hold commands.
	gates bool
	// instead says what Voxa falls back on without it.
	instead string
}

var listeners = []listener{
	{event: hook.SessionStart},
	{event: hook.UserPromptSubmit},
	{event: hook.PreToolUse, matcher: "^" + hook.CommandTools + "$", gates: true},
	{event: hook.PreToolUse, matcher: "^(?!" + hook.CommandTools + "$)"},
	{event: hook.PreSkillShell, since: Version{2, 1, 332}, gates: true, instead: "a skill's inline commands are not gated"},
	{event: hook.PermissionRequest},
	{event: hook.PostToolUse},
	{event: hook.PostToolUseFailure},
	{event: hook.MessageDisplay, since: Version{2, 1, 152}, instead: "Claude's words arrive with the result, not as they stream"},
	{event: hook.Stop},
	{event: hook.StopFailure, since: Version{2, 1, 78}, instead: "API errors are read from the transcript"},
	{event: hook.Interrupt, since: Tested, instead: "interruptions are read from the registry"},
}

type hookEntry struct {
	Type      string   `json:"type"`
	Command   string   `json:"command"`
	Args      []string `json:"args,omitempty"`
	Timeout   int      `json:"timeout,omitempty"`
	OnFailure string   `json:"onFailure,omitempty"`
}

// hooksFor lists the hooks that a release has, each as entry makes it.
func hooksFor(version Version, entry func(listener) hookEntry) (hooks []settings.Hook) {
	for _, l := range listeners {
		if !version.AtLeast(l.since) {
			continue
		}
		e := entry(l)
		if e.Type = "command"; l.event == hook.PermissionRequest {
			e.Timeout = promptTimeout
		}
		data, _ := json.Marshal(e)
		hooks = append(hooks, settings.Hook{Event: l.event, Matcher: l.matcher, Entry: data})
	}
	return hooks
}

func hookProgram(cfg *config.Config) (string, error) {
	if path := cfg.Sibling("voxa-hook"); path != "" {
		return path, nil
	}
	return "", errors.New("voxa-hook was not found beside voxa; install Voxa again")
}

// LinkHook points the name by which Claude runs voxa-hook at this Voxa's copy, so
// that running sessions stay gated when Voxa is moved or upgraded.
func LinkHook(cfg *config.Config) (link string, err error) {
	program, err := hookProgram(cfg)
	link = cfg.Path("voxa-hook")
	if target, _ := os.Readlink(link); err != nil || target == program {
		return link, err
	}
	if err := cmp.Or(os.MkdirAll(cfg.Home, 0o700), renameio.Symlink(program, link)); err != nil {
		return link, fmt.Errorf("cannot set up Voxa's hooks (%w); check the disk's free space and permissions", err)
	}
	return link, nil
}

// managedHooks is the hooks table for a Claude that Voxa starts.
func managedHooks(cfg *config.Config, version Version, headless bool) (map[string][]any, error) {
	program, err := LinkHook(cfg)
	table := map[string][]any{}
	for _, h := range hooksFor(version, func(l listener) hookEntry {
		e := hookEntry{Command: program, Args: []string{cfg.Home, hook.ManagedFlag}}
		if !version.AtLeast(sinceArgs) {
			e = hookEntry{Command: "exec " + hook.ShellWords(append([]string{program}, e.Args...))}
		}
		if l.gates && version.AtLeast(sinceOnFailure) {
			e.OnFailure = "block"
		}
		return e
	}) {
		if headless && (h.Event == hook.PermissionRequest || h.Event == hook.MessageDisplay) {
			continue // these come over the protocol
		}
		table[h.Event] = append(table[h.Event], map[string]any{"matcher": h.Matcher, "hooks": []any{h.Entry}})
	}
	return table, err
}

// SettingsFile is the person's own Claude settings.
func SettingsFile(cfg *config.Config) string { return filepath.Join(cfg.ClaudeDir(), "settings.json") }

// InstallHooks adds Voxa's hooks to the person's Claude settings, for the sessions
// that it attaches to. running is the version of such a session, if it is known.
func InstallHooks(ctx context.Context, cfg *config.Config, running Version) (changed bool, err error) {
	program, err := LinkHook(cfg)
	if err != nil {
		return false, err
	}
	// Every Claude reads that file, so the oldest in sight decides.
	install, err := Locate(ctx, cfg)
	version := install.Version
	if running != (Version{}) && (err != nil || version.AtLeast(running)) {
		version = running
	} else if err != nil {
		return false, err
	}
	// Through the shell, so that a deleted Voxa is no error.
	command := "test -x " + hook.ShellWords([]string{program}) + " && exec " + hook.ShellWords([]string{program, cfg.Home}) + "; cat >/dev/null"
	return settings.Install(SettingsFile(cfg), hooksFor(version, func(listener) hookEntry { return hookEntry{Command: command} }))
}

// HooksLoad is how long a running Claude may take to notice a change to its settings.
const HooksLoad = 2500 * time.Millisecond

// UntilHooksLoad is what is left of that since the last change.
func UntilHooksLoad(cfg *config.Config) time.Duration {
	info, err := os.Stat(SettingsFile(cfg))
	if err != nil {
		return 0
	}
	return min(HooksLoad, time.Until(info.ModTime().Add(HooksLoad)))
}

// MayMissHooks reports whether a release can miss a change to its settings in its first second, as 2.1.250 does.
func MayMissHooks(running Version) bool { return !running.AtLeast(Tested) }

// ReannounceHooks makes running Claudes read their settings again.
func ReannounceHooks(cfg *config.Config) {
	_ = os.Chtimes(SettingsFile(cfg), time.Time{}, time.Now())
}
