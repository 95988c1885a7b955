package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voxa/core/event"
)

// summary puts what matters of a screen in one line.
func summary(s Screen) string {
	var parts []string
	for _, part := range []struct {
		set  bool
		word string
	}{{s.Box, "box"}, {s.Busy, "busy"}, {s.Shell, "shell"}, {s.Setup, "setup"}, {s.Draft != "", "draft=" + s.Draft}} {
		if part.set {
			parts = append(parts, part.word)
		}
	}
	if s.Dialog != nil {
		c, _ := s.Dialog.Card()
		for _, option := range c.Options {
			parts = append(parts, option.ID+":"+option.Label)
		}
	}
	return strings.Join(parts, " | ")
}

var recordedScreens = map[string]string{
	"agents-view": "draft=describe a task for a new session", "onboarding": "setup", "rewind-menu": "",

	"api-400": "box", "api-401": "box", "api-429": "box", "api-529": "box", "background-shell": "box", "draft-stashed": "box",
	"fake-prompt": "box", "http-hook-down": "box", "idle": "box", "idle-bypass": "box", "idle-named": "box", "inbox-message": "box",
	"interrupted": "box", "bash-mode": "box | shell | draft=ls",

	"api-429-retrying": "box | busy", "queued": "box | busy", "working": "box | busy", "working-pretooluse-blocked": "box | busy",
	"working-spinner": "box | busy", "working-tool": "box | busy",

	"perm-bash": "yes:Yes | no:No", "perm-bash-classic": "yes:Yes | no:No", "perm-edit": "yes:Yes | no:No", "perm-mcp": "yes:Yes | no:No",
	"perm-hook-ask-in-bypass": "yes:Yes | no:No", "perm-rm-in-bypass": "yes:Yes | no:No", "perm-write": "yes:Yes | no:No",
	"perm-with-draft":       "box | draft=half typed | yes:Yes | no:No",
	"perm-with-pasted-text": "box | draft=no, do not do that | yes:Yes | no:No",
	"plan":                  "yes:Yes, manually approve edits | no:No",
	"plan-empty":            "1:Yes, and switch to default (ask each time) for this session | 2:No",
	"plan-noplanfile":       "box",

	"apikey":               "yes:Yes | no:No (recommended)",
	"bypass-warning":       "yes:Yes, I accept | no:No, exit",
	"trust":                "yes:Yes, I trust this folder | no:No, exit",
	"settings-warning":     "yes:Continue | no:Exit and fix manually",
	"inbox-held-in-bypass": "yes:Deliver this message to Claude | no:Deny — drop it and tell the sender it was declined",

	"ask-single":       "1:Postgres | 2:SQLite",
	"ask-multi":        "1:[ ] Auth | 2:[ ] Search | 3:[ ] Export",
	"ask-multi-q2":     "1:Red | 2:Blue",
	"ask-multi-review": "1:Submit answers | 2:Cancel",
}

func TestRecordedScreens(t *testing.T) {
	paths, _ := filepath.Glob("testdata/screens/*")
	if len(paths) < len(recordedScreens) {
		t.Fatalf("only %d screens were found", len(paths))
	}
	for _, path := range paths {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		capture, err := os.ReadFile(path)
		want, known := recordedScreens[name]
		screen := ParseScreen(string(capture))
		if name == "agents-view" && !screen.Box { // its placeholder shows as one only in colour
			continue
		}
		if got := summary(screen); err != nil || !known || got != want {
			t.Errorf("%s: got %q, want %q (%v)", path, got, want, err)
		}
	}
}

func TestDialogDetails(t *testing.T) {
	read := func(name string) *Dialog {
		capture, _ := os.ReadFile("testdata/screens/" + name)
		return ParseScreen(string(capture)).Dialog
	}
	trust := read("trust.80.ansi")
	if _, choices := trust.Card(); trust.Selected != 0 || !trust.AwaitsArrow || choices[event.Yes] != 1 || trust.Title != "Trust this folder?" {
		t.Errorf("the trust dialog is %+v", trust)
	}
	if warning := read("bypass-warning.80.ansi"); warning.Selected != 0 || warning.AwaitsArrow {
		t.Errorf("the bypass warning is %+v", warning)
	}
	if cursorless := read("trust.2-1-359.ansi"); cursorless.Selected != -1 || !cursorless.AwaitsArrow {
		t.Errorf("the trust dialog with no cursor is %+v", cursorless)
	}
	bash := read("perm-bash.80.txt")
	if _, choices := bash.Card(); bash.Command != "touch x" || choices[event.No] != 3 || !bash.Same(read("perm-bash.200.ansi")) || bash.Same(read("perm-with-draft.80.txt")) {
		t.Errorf("the permission dialog is %+v", bash)
	}
	if counting := read("perm-rm-in-bypass.80.txt"); strings.Contains(counting.Body, "1:5") || read("perm-with-draft.80.txt").Selected != -1 {
		t.Errorf("the countdown is part of %q", counting.Body)
	}
}

func FuzzParseScreen(f *testing.F) {
	paths, _ := filepath.Glob("testdata/screens/*.80.txt")
	for _, path := range paths {
		capture, _ := os.ReadFile(path)
		f.Add(string(capture))
	}
	f.Fuzz(func(t *testing.T, capture string) {
		d := ParseScreen(capture).Dialog
		if d == nil {
			return
		}
		c, choices := d.Card()
		for _, option := range c.Options {
			if i, mapped := choices[option.ID]; !mapped || i >= len(d.Options) || d.Selected >= len(d.Options) {
				t.Fatalf("option %s maps to %d of %q", option.ID, i, d.Options)
			}
		}
	})
}
