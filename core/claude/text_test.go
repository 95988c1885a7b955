package claude

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func checkTyping(t interface{ Fatalf(string, ...any) }, text string) {
	prompt, err := Prompt(text)
	if err != nil {
		return
	}
	if strings.HasPrefix(prompt, "!") || slashCommand().MatchString(prompt) || strings.ContainsFunc(prompt, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		t.Fatalf("%q is not safe to type", prompt)
	}
	pieces := Pieces(prompt)
	if strings.Join(pieces, "") != prompt+" " {
		t.Fatalf("the pieces %q are not %q", pieces, prompt)
	}
	for _, piece := range pieces {
		// A run of ! is never cut, however long.
		if piece == "" || piece[0] == '!' || len(utf16.Encode([]rune(strings.TrimRight(piece, "!")))) > 800 || strings.Count(piece, "\n") > 2 || imageName().MatchString(piece+" ") {
			t.Fatalf("Claude would not take the piece %q as typed", piece)
		}
	}
}

func TestAnyTextIsSafeToType(t *testing.T) {
	fragments := []string{"!", "\n\n!", "/", "/status", " ", "\n", "\r", "\t", "exit", "\x1b[201~", "\u200b", "a.png", "e\u0301", strings.Repeat("👩‍💻", 150), strings.Repeat("word ", 90)}
	rapid.Check(t, func(t *rapid.T) {
		checkTyping(t, strings.Join(rapid.SliceOf(rapid.SampledFrom(fragments)).Draw(t, "fragments"), ""))
	})
}

func FuzzPrompt(f *testing.F) {
	f.Add("\u200b!ls\r\n/x.png")
	f.Fuzz(func(t *testing.T, text string) { checkTyping(t, text) })
}

func TestPromptChangesLittle(t *testing.T) {
	for text, want := range map[string]string{
		"fix it": "fix it", "  indented": "  indented", "Exit": "Exit", "/etc/hosts is wrong": "/etc/hosts is wrong",
		"!ls": " !ls", "\u200b!ls": " !ls", " /clear": ".  /clear", " quit\n": " quit.",
	} {
		if got, err := Prompt(text); got != want || err != nil {
			t.Errorf("Prompt(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestSlashCommand(t *testing.T) {
	for command, want := range map[string]string{
		"Clear": "/clear", "/compact keep\nthe tests": "/compact keep the tests", "model": "", "exit": "", "permissions": "", "": "",
	} {
		if got, err := SlashCommand(command); got != want || (err == nil) != (want != "") {
			t.Errorf("SlashCommand(%q) = %q, %v; want %q", command, got, err, want)
		}
	}
}
