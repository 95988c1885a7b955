package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"voxa/core/terminal"
)

const (
	// redraw is how long a key may take to show on the screen.
	redraw = 3 * time.Second
	// dialogDeaf is how long a dialog ignores keys after it appears or changes.
	dialogDeaf = 300 * time.Millisecond
)

// ErrDialog means that a dialog has the keyboard, so nothing was submitted.
var ErrDialog = errors.New("Claude is showing a dialog; answer it or say stop, and then send the request again")

// ErrNoBox means that Claude shows something other than its input box.
var ErrNoBox = errors.New("Claude's input box is not on its screen; say stop to close what is there, and then send the request again")

var errShellMode = errors.New("Claude's input box went into shell mode, where the request would have run as a command; send it again")

// Keyboard types into Claude's terminal, looking before each key that could do harm.
type Keyboard struct {
	Terminal terminal.Terminal
	// Safe says whether keys would still reach Claude, and not a shell or a dialog's default.
	Safe func() error
}

// Look reads the screen. The error is terminal.ErrUnreadable where there is no text to read.
func (k Keyboard) Look(ctx context.Context) (Screen, error) {
	capture, err := k.Terminal.Screen(ctx)
	return ParseScreen(capture), err
}

// until looks until the screen is as wanted, and reports whether it got there.
func (k Keyboard) until(ctx context.Context, wanted func(Screen) bool) (Screen, bool) {
	deadline := time.Now().Add(redraw)
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		screen, err := k.Look(ctx)
		if ok := err == nil && wanted(screen); ok || err != nil || time.Now().After(deadline) {
			return screen, ok
		}
		time.Sleep(pause)
	}
}

// Submit sends text alone. A draft in the box is stashed, and Claude puts it back
// afterwards; one that equals leftover, an earlier request of Voxa's, is erased.
// commit runs just before Enter, and can still call it off.
func (k Keyboard) Submit(ctx context.Context, text, leftover string, commit func() error) (stashed bool, err error) {
	if err := k.Safe(); err != nil {
		return false, err
	}
	screen, err := k.Look(ctx)
	readable := !errors.Is(err, terminal.ErrUnreadable)
	if !readable {
		// Blind: Ctrl-S stashes any draft, and Ctrl-U then leaves shell mode.
		stashed, err = true, cmp.Or(k.Terminal.Press(ctx, terminal.CtrlS), k.Terminal.Press(ctx, terminal.CtrlU))
	} else if err == nil {
		stashed, err = k.clearBox(ctx, screen, leftover)
	}
	if err != nil {
		return stashed, err
	}
	var refusal error
	err = k.Terminal.Submit(ctx, Pieces(text), func() error {
		if readable {
			if screen, err := k.Look(ctx); err != nil || screen.Dialog != nil {
				refusal = cmp.Or(err, ErrDialog)
			} else if screen.Shell && !strings.HasPrefix(text, "!") {
				refusal = errShellMode
			}
		}
		if refusal == nil {
			refusal = commit()
		}
		if refusal == nil {
			refusal = k.Safe()
		}
		return refusal
	})
	if refusal != nil && readable {
		k.TakeBack(ctx, text)
	}
	return stashed, err
}

func (k Keyboard) clearBox(ctx context.Context, screen Screen, leftover string) (stashed bool, err error) {
	// The screen trails the hooks: it may be between two frames, or yet to put an interrupted prompt back.
	if drawn := func(s Screen) bool { return (s.Box && !s.Busy) || s.Dialog != nil }; !drawn(screen) {
		screen, _ = k.until(ctx, drawn)
	}
	switch {
	case screen.Clear():
		return false, nil
	case screen.Dialog != nil:
		return false, ErrDialog
	case !screen.Box:
		return false, ErrNoBox
	case screen.Draft == "" || SameWords(leftover, screen.Draft):
		k.erase(ctx, screen)
	default:
		stashed, err = true, k.Terminal.Press(ctx, terminal.CtrlS)
	}
	// Without colours, words that outlast Ctrl-S are one of Claude's suggestions.
	began := time.Now()
	empty := func(s Screen) bool {
		return s.Clear() || (s.Plain && s.Box && s.Dialog == nil && !s.Shell && time.Since(began) > dialogDeaf)
	}
	if _, cleared := k.until(ctx, empty); err == nil && !cleared {
		err = errors.New("a draft in Claude's input box could not be put aside; clear it at the keyboard")
	}
	return stashed, err
}

// TakeBack erases text that was pasted but not submitted, so that no later Enter sends it.
func (k Keyboard) TakeBack(ctx context.Context, text string) {
	if screen, _ := k.until(ctx, func(s Screen) bool { return s.Draft != "" || !s.Box }); screen.Holds(text) {
		k.erase(ctx, screen)
	}
}

// Holds reports whether the box shows text, or the part of it that fits.
func (s Screen) Holds(text string) bool { return s.Draft != "" && HasWords(s.Draft, text) }

// erase deletes line by line; Ctrl-Y at the keyboard brings the text back.
func (k Keyboard) erase(ctx context.Context, screen Screen) {
	for unchanged := 0; screen.Box && (screen.Draft != "" || screen.Shell) && unchanged < 20; {
		// What outlasts Ctrl-U is after the cursor, as the last letter is in vim's normal mode.
		key := terminal.CtrlU
		if unchanged%3 == 2 {
			key = terminal.CtrlK
		}
		if k.Terminal.Press(ctx, key) != nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
		before := screen.Draft
		if screen, _ = k.Look(ctx); screen.Draft != before {
			unchanged = 0
		}
		unchanged++
	}
}

// Nudge presses Enter again when text still sits in the box, as it does after Claude strips a
// character. Never use it over a stashed draft: a slow Claude would then send the draft.
func (k Keyboard) Nudge(ctx context.Context, text string) error {
	if screen, err := k.Look(ctx); err != nil || screen.Dialog != nil || !screen.Holds(text) || screen.Busy || k.Safe() != nil {
		return err
	}
	return k.Terminal.Press(ctx, terminal.Enter)
}

// AwaitDialog returns the dialog on the screen, giving it a moment to be drawn, or nil.
func (k Keyboard) AwaitDialog(ctx context.Context) *Dialog {
	screen, _ := k.until(ctx, func(s Screen) bool { return s.Dialog != nil })
	return screen.Dialog
}

// ErrDialogGone means that the dialog that was to be answered is no longer on the screen.
var ErrDialogGone = errors.New("that dialog is no longer on Claude's screen")

// Choose picks an option of a dialog, or Cancel. It moves the cursor, sees it
// there, and only then presses Enter. It returns once the dialog has gone.
func (k Keyboard) Choose(ctx context.Context, dialog *Dialog, option int) error {
	for presses, moved := 0, false; ; presses++ {
		time.Sleep(dialogDeaf)
		screen, err := k.Look(ctx)
		switch {
		case err != nil:
			return err
		case !dialog.Same(screen.Dialog) || k.Safe() != nil:
			return ErrDialogGone
		case presses > 2*len(dialog.Options)+2:
			return errors.New("Claude's dialog does not respond to keys; answer it at the keyboard")
		}
		at, key := screen.Dialog.Selected, terminal.Enter
		switch {
		case at < 0 && !screen.Dialog.AwaitsArrow:
			key = terminal.CtrlS
		case option == Cancel:
			key = terminal.Escape
		case at < option:
			key = terminal.Down
		case at > option:
			key = terminal.Up
		case screen.Dialog.AwaitsArrow && !moved && at == 0: // away and back, so that each key is seen to land
			key = terminal.Down
		case screen.Dialog.AwaitsArrow && !moved:
			key = terminal.Up
		}
		if err := k.Terminal.Press(ctx, key); err != nil {
			return err
		}
		after, _ := k.until(ctx, func(s Screen) bool { return !dialog.Same(s.Dialog) || s.Dialog.Selected != at })
		if key != terminal.Enter && key != terminal.Escape {
			moved = moved || (after.Dialog != nil && after.Dialog.Selected != at)
			continue
		}
		// Never twice: a second Enter could land on the next dialog.
		if dialog.Same(after.Dialog) {
			return fmt.Errorf("the answer did not take effect on %q; try again, or answer at the keyboard", dialog.Title)
		}
		return nil
	}
}
