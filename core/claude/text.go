package claude

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	// MaxRequest is the longest request, in bytes.
	MaxRequest = 100 << 10
	// maxLines bounds the pastes, whose cost in tmux and in Claude grows with their square.
	maxLines = 5000
	// pieceRunes and pieceLines keep a paste under the 800 UTF-16 units and three newlines
	// at which Claude wraps it as pasted content. A window of under 12 rows allows fewer.
	pieceRunes = 390
	pieceLines = 2
)

var (
	slashCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*/[\w:-]*(\s|$)`) })
	imageName    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp)\b`) })
	pasteTag     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?pasted_content id="\w*">`) })
	exitWords    = []string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}
)

// Prompt returns text as Claude's input box will take it: as it is, or with the
// smallest change that keeps it from running as a shell, slash or exit command.
func Prompt(text string) (string, error) {
	if len(text) > MaxRequest {
		return "", fmt.Errorf("the request is %d KB, over the limit of %d KB; put the text in a file and ask Claude to read it", (len(text)+1023)>>10, MaxRequest>>10)
	}
	text = strings.TrimRightFunc(typeable(text), unicode.IsSpace)
	switch {
	case text == "":
		return "", errors.New("the request is empty; say what Claude should do")
	case strings.Count(text, "\n") >= maxLines:
		return "", fmt.Errorf("the request has over %d lines, which is the limit; put the text in a file and ask Claude to read it", maxLines)
	case text[0] == '!':
		return " " + text, nil
	case slashCommand().MatchString(text):
		return ". " + text, nil
	case slices.Contains(exitWords, strings.TrimSpace(text)):
		return text + ".", nil
	}
	return text, nil
}

// typeable drops control characters, which could end the paste, and the invisible
// ones that Claude would strip while swallowing the Enter.
func typeable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r', r == '\u2028', r == '\u2029':
			return '\n'
		case r == '\n', r == '\t', r >= '\u200c' && r <= '\u200f', r == '\u061c', r >= 0xe0020 && r <= 0xe007f:
			return r // joiners, direction marks and flags' tags belong to the words
		case unicode.In(r, unicode.Cc, unicode.Cf):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Pieces splits text into pastes that Claude takes as typed words. The trailing
// space keeps a final backslash or emoji code from swallowing the Enter.
func Pieces(text string) (pieces []string) {
	text += " "
	// A paste that ends in an image's name is taken as an attachment, so such names are cut in two.
	cuts := map[int]bool{}
	for _, match := range imageName().FindAllStringIndex(text, -1) {
		cuts[match[1]-1] = true
	}
	start, runes, lines := 0, 0, 0
	for i, r := range text {
		// A mark stays with its letter, as long as there is room.
		joined := unicode.In(r, unicode.M, unicode.Cf) && runes < pieceRunes
		// In some releases a paste that begins with ! makes the whole box a shell command.
		if i > start && r != '!' && (lines == pieceLines || cuts[i] || (runes >= pieceRunes-20 && !joined)) {
			pieces, start, runes, lines = append(pieces, text[start:i]), i, 0, 0
		}
		if runes++; r == '\n' {
			lines++
		}
	}
	return append(pieces, text[start:])
}

// SameWords reports whether Claude's copy of a prompt is the text that was sent.
// It may have changed white space and invisible characters.
func SameWords(sent, received string) bool { return skeleton(sent) == skeleton(received) }

// HasWords reports whether received holds the text that was sent, perhaps among other words.
func HasWords(sent, received string) bool {
	return strings.Contains(skeleton(received), skeleton(sent))
}

// Took reports whether a prompt that Claude reports is the text that was sent. Claude may have
// put tags around what it took for pasted content, and escaped text that looks like such a tag.
func Took(sent, prompt string) bool {
	unescaped := func(text string) string { return strings.ReplaceAll(norm.NFKC.String(text), `\`, "") }
	return HasWords(sent, prompt) || HasWords(unescaped(sent), unescaped(pasteTag().ReplaceAllString(prompt, "")))
}

func skeleton(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, norm.NFC.String(text))
}

// commands are the slash commands that Voxa runs on request. None opens a menu,
// ends the session or widens permissions; those marked true need an argument for that.
var commands = map[string]bool{
	"clear": false, "compact": false, "context": false, "init": false, "review": false, "code-review": false,
	"security-review": false, "model": true, "effort": true, "rename": true,
}

// SlashCommand checks a command such as "compact" or "/model opus", and returns it ready to type.
func SlashCommand(command string) (string, error) {
	words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(typeable(command)), "/"))
	if len(words) > 0 {
		words[0] = strings.ToLower(words[0])
		needsArgument, offered := commands[words[0]]
		if needsArgument && len(words) == 1 {
			return "", fmt.Errorf("/%s needs a value; add it after the command", words[0])
		}
		if offered {
			return "/" + strings.Join(words, " "), nil
		}
	}
	return "", fmt.Errorf("Voxa does not run the command %q; choose one of %s", command, strings.Join(slices.Sorted(maps.Keys(commands)), ", "))
}
