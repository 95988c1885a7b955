package claude

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Screen is what a capture of Claude's terminal shows.
type Screen struct {
	// Box is set when the input box of a conversation is there to type in.
	Box bool
	// Draft is what the box holds, and Shell says that it would run as a command.
	Draft string
	Shell bool
	Busy  bool
	// Plain is set for a capture with no colours, in which a suggestion looks like a draft.
	Plain bool
	// Setup is set on the screens of a first run, which choose a theme and sign in.
	Setup bool
	// Dialog is set when Claude offers a choice.
	Dialog *Dialog
	// Hint is the last line of the conversation.
	Hint string
}

// Clear reports whether text typed now would go to the model alone.
func (s Screen) Clear() bool { return s.Box && s.Dialog == nil && s.Draft == "" && !s.Shell }

// Activity is what the screen suggests. The registry knows better.
func (s Screen) Activity() Activity {
	switch {
	case s.Dialog != nil:
		return Waiting
	case s.Busy:
		return Busy
	case s.Box:
		return Idle
	}
	return Unknown
}

// ParseScreen reads a capture, with or without colour escapes.
func ParseScreen(capture string) (s Screen) {
	styled := strings.Split(strings.ReplaceAll(capture, "\r", ""), "\n")
	lines := make([]string, len(styled))
	for i, line := range styled {
		lines[i] = strings.TrimRight(strings.ReplaceAll(ansi.Strip(line), "\u00a0", " "), " ")
	}
	lines, s.Plain = trimBlank(lines), !strings.Contains(capture, "\x1b")

	top, bottom := findBox(lines)
	if top < 0 {
		s.Dialog, s.Hint = parseDialog(lines), lastWords(lines)
		s.Setup = slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "Welcome to Claude Code") })
		if s.Dialog != nil {
			s.Hint = s.Dialog.Title
		}
		return s
	}
	above, footer := lines[:top], strings.Join(lines[bottom+1:], " ")
	// The agents view has a box too, but what is typed there starts a new session.
	s.Box = !strings.Contains(footer, "to reply") && !strings.Contains(lines[top+1], "describe a task for a new session")
	s.Busy = strings.Contains(footer, "esc to interrupt")
	s.Shell = strings.HasPrefix(lines[top+1], "!")
	s.Draft = readDraft(lines[top+1:bottom], styled[top+1])
	s.Hint = lastWords(above)
	// With a draft in the box, a dialog stands above it and takes no keys.
	for i := len(above) - 1; i >= max(0, len(above)-3); i-- {
		if strings.Contains(above[i], "Send or clear your message to answer") && (s.Draft != "" || s.Shell) {
			s.Dialog = parseDialog(above[:i+1])
		}
	}
	return s
}

// isRule is true of the full-width lines that only Claude's own frames have: what
// the model writes is indented.
func isRule(line string) bool {
	return strings.HasPrefix(line, "────────") || strings.HasPrefix(line, "▔▔▔▔▔▔▔▔")
}

// findBox returns the rules above and below the input box, or -1.
func findBox(lines []string) (top, bottom int) {
	top, bottom = -1, -1
	for i := len(lines) - 1; i >= 0 && top < 0; i-- {
		if !isRule(lines[i]) {
			continue
		}
		if bottom < 0 {
			bottom = i
		} else {
			top = i
		}
	}
	if top < 0 || top+1 == bottom || (!strings.HasPrefix(lines[top+1], "❯") && !strings.HasPrefix(lines[top+1], "!")) {
		return -1, -1
	}
	// A dialog between two rules is no box, and neither is an old box above a dialog.
	if parseDialog(lines[bottom:]) != nil {
		return -1, -1
	}
	return top, bottom
}

func readDraft(box []string, styledFirst string) string {
	draft := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(strings.Join(box, "\n"), "❯"), "!"))
	isPlaceholder := isDim(styledFirst) || slices.ContainsFunc([]string{`Try "`, "Send a message to try again", "Once fixed, send a message", "Press up to edit queued"},
		func(start string) bool {
			return !strings.Contains(styledFirst, "\x1b") && strings.HasPrefix(draft, start)
		})
	if isPlaceholder && len(box) == 1 {
		return ""
	}
	return draft
}

// isDim reports whether all that follows the prompt sign is dim, but for the letter under the cursor.
func isDim(styled string) bool {
	dim, bright, sawDim := false, 0, false
	for i, part := range strings.Split(styled, "\x1b[") {
		text := part
		if i > 0 {
			var codes string
			codes, text, _ = strings.Cut(part, "m")
			dim = applyDim(dim, strings.Split(codes, ";"))
		}
		letters := len([]rune(strings.TrimSpace(text)))
		if dim {
			sawDim = sawDim || letters > 0
		} else {
			bright += len([]rune(strings.Join(strings.Fields(text), "")))
		}
	}
	return sawDim && bright <= 2
}

func applyDim(dim bool, codes []string) bool {
	for i := 0; i < len(codes); i++ {
		switch code, _ := strconv.Atoi(codes[i]); {
		case code == 2:
			dim = true
		case code == 0, code == 22:
			dim = false
		case (code == 38 || code == 48) && i+1 < len(codes) && codes[i+1] == "5":
			i += 2
		case code == 38 || code == 48:
			i += 4
		}
	}
	return dim
}

// lastWords finds the last line that says something, passing over status lines.
func lastWords(lines []string) string {
	for _, line := range slices.Backward(lines) {
		words := strings.TrimLeft(line, " ●⏺⎿❯∷▎")
		isNote := len(line)-len(strings.TrimLeft(line, " ")) > 12 // notes stand at the right edge
		if words != "" && !isNote && !isRule(line) && !strings.HasPrefix(line, "✻") && !strings.ContainsAny(words, "▐▛▝▜") {
			return Hint(words)
		}
	}
	return ""
}

// Hint is the last line of a text, cut to fit a list.
func Hint(text string) string {
	text = strings.TrimSpace(text)
	return ansi.Truncate(text[strings.LastIndexByte(text, '\n')+1:], 120, "…")
}

func trimBlank(lines []string) []string {
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}
