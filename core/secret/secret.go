// Package secret finds keys, tokens and passwords in text that is about to leave the laptop.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hidden is what stands in the place of a secret.
const Hidden = "[hidden]"

// Mask replaces every secret with Hidden, and leaves the rest as it is.
// Strip terminal escapes first: they can split a key.
func Mask(text string) string {
	spans := find(text)
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			out.WriteString(text[done:s.start])
			out.WriteString(Hidden)
		}
		done = max(done, s.end)
	}
	return out.String() + text[done:]
}

// Found reports whether text holds a secret.
func Found(text string) bool { return len(find(text)) > 0 }

type span struct{ start, end int }

func find(text string) []span {
	spans := keyBlocks(text)
	at := 0
	for line := range strings.Lines(text) {
		for _, s := range findInLine(line) {
			spans = append(spans, span{at + s.start, at + s.end})
			if s.end-s.start >= 8 && strings.TrimSpace(line[s.end:]) == "" {
				spans = append(spans, wrapped(text, at+len(line))...)
			}
		}
		at += len(line)
	}
	return spans
}

func findInLine(line string) (spans []span) {
	worthRunning := hinted(line)
	for n, r := range rules() {
		if !worthRunning.has(n) {
			continue
		}
		for _, m := range r.pattern.FindAllStringSubmatchIndex(line, -1) {
			if r.accept(line[m[2]:m[3]]) {
				spans = append(spans, span{m[2], m[3]})
			}
		}
	}
	return append(spans, fields(line)...)
}

var tokenRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[ \t]*([\w+/=.-]+)([ \t]*\r?\n)?`) })

// wrapped finds the rest of a secret that a terminal broke over the lines from at.
func wrapped(text string, at int) (spans []span) {
	for {
		m := tokenRun().FindStringSubmatchIndex(text[at:])
		if m == nil {
			return spans
		}
		rest := text[at+m[2] : at+m[3]]
		if len(rest) < 6 || !hasDigit(rest) || !mixedCase(rest) || strings.Contains(strings.TrimRight(rest, "="), "=") || looksLikeFile(rest) {
			return spans
		}
		spans = append(spans, span{at + m[2], at + m[3]})
		if m[4] < 0 {
			return spans
		}
		at += m[1]
	}
}

var keyBlock = sync.OnceValue(func() *regexp.Regexp {
	const (
		label = ` [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
		gap   = `(?:\n-\b|[\s"',+>|│]|\\[rn])*`
		body  = `(?:(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)` + gap + `)+`
		end   = `(?:[A-Za-z0-9+/=]{1,15}` + gap + `){0,2}-----END` + label
	)
	// A screen may show only the top or only the bottom of a key.
	return regexp.MustCompile(`-----BEGIN` + label + gap + body + `(?:` + end + `)?|` + body + end)
})

func keyBlocks(text string) (spans []span) {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	for _, m := range keyBlock().FindAllStringIndex(text, -1) {
		spans = append(spans, span{m[0], m[0] + len(strings.TrimRight(text[m[0]:m[1]], " \t\r\n\"',"))})
	}
	return spans
}

func hasDigit(s string) bool  { return strings.ContainsAny(s, "0123456789") }
func mixedCase(s string) bool { return s != strings.ToLower(s) && s != strings.ToUpper(s) }

func looksLikeFile(s string) bool {
	dot := strings.LastIndexByte(s, '.')
	return dot > 0 && len(s)-dot <= 5
}
