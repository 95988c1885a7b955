package gate

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// typed judges keystrokes in each language that the program behind the terminal might speak.
func (j *judge) typed(keys string) {
	if !j.withinLimits(keys) {
		return
	}
	text := edited(keys)
	j.unsettled = true
	if argv := plainWords(text); argv != nil {
		j.run(argv, "")
	} else if file := j.parse(text); file != nil {
		j.block(file.Stmts, "")
	} else {
		j.lineByLine(text)
	}
	j.sql(text)
	if strings.ContainsAny(text, "(_'\"`") || j.least == ordinary { // code can reach the floor only by a call
		j.code(text, python, false)
	}
	for line := range strings.Lines(text) {
		j.redis(strings.Fields(line))
		if command, escaped := strings.CutPrefix(strings.TrimPrefix(line, `\`), "!"); escaped { // a REPL's way out to the shell
			j.typedLine(command)
		}
	}
}

// plainWords splits one line that has no shell syntax in it, which spares most lines the parser.
func plainWords(text string) []string {
	line := strings.TrimSuffix(text, "\n")
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" _-./:,+", r)
	}
	if strings.ContainsFunc(line, isSpecial) {
		return nil
	}
	if words := strings.Fields(line); len(words) > 0 && !syntax.IsKeyword(words[0]) {
		return words
	}
	return nil
}

// lineByLine judges text that does not parse as a whole. A shell runs each line as it comes, whatever follows.
func (j *judge) lineByLine(text string) {
	for line := range strings.Lines(text) {
		if j.spend(0) {
			j.typedLine(line)
		}
	}
}

// typedLine judges one line, which may be the start, middle or end of a longer command.
func (j *judge) typedLine(line string) {
	line = strings.TrimRight(line, " \t\n&|\\")
	for _, keyword := range []string{"then ", "do ", "else "} {
		line = strings.TrimPrefix(strings.TrimSpace(line), keyword)
	}
	for _, closing := range []string{"", "\ndone", "\nfi", "\n}", "\n)"} {
		if file := j.parse(line + closing); file != nil {
			j.block(file.Stmts, "")
			return
		}
	}
}

// edited applies the keys that edit a line, and drops escape sequences.
func edited(keys string) string {
	text := make([]byte, 0, len(keys))
	lineStart := 0
	for i := 0; i < len(keys); i++ {
		switch key := keys[i]; key {
		case '\r', '\n', 0x03, 0x15: // after Ctrl-C or Ctrl-U a new line starts, too
			text = append(text, '\n')
			lineStart = len(text)
		case '\b', 0x7f:
			_, size := utf8.DecodeLastRune(text[lineStart:])
			text = text[:len(text)-size]
		case 0x1b:
			if i+1 < len(keys) && keys[i+1] == '[' {
				for i += 2; i < len(keys) && keys[i] < '@'; {
					i++
				}
			}
		default:
			if key >= ' ' || key == '\t' {
				text = append(text, key)
			}
		}
	}
	return strings.ToValidUTF8(string(text), "")
}
