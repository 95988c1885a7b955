package hook

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"voxa/core/gate"
)

// CommandTools is a pattern for the names of the tools that run commands.
const CommandTools = `(Bash|Monitor|mcp__.+__pty_(spawn|write))`

// Command is what a tool call would run.
type Command struct {
	// Text is the command as a person would read it.
	Text  string
	argv  []string
	typed bool
	dir   string
	// unreadable means that the tool's input has a shape that Voxa does not know.
	unreadable bool
}

// Command returns what the call runs, and false for a tool that runs nothing.
func (p Payload) Command() (Command, bool) {
	isMCP := strings.HasPrefix(p.Tool, "mcp__")
	spawn, write := isMCP && strings.HasSuffix(p.Tool, "__pty_spawn"), isMCP && strings.HasSuffix(p.Tool, "__pty_write")
	if !p.runsShell() && !spawn && !write {
		return Command{}, false
	}
	var input struct {
		Command string   `json:"command"`
		Args    []string `json:"args"`
		Workdir string   `json:"workdir"`
		Data    string   `json:"data"`
		Keys    []string `json:"keys"`
	}
	if json.Unmarshal(p.Input, &input) != nil {
		return Command{Text: string(p.Input), unreadable: true}, true
	}
	switch {
	case write:
		return Command{Text: input.Data + typedBy(input.Keys), typed: true, dir: p.Dir}, true
	case spawn:
		dir := cmp.Or(input.Workdir, p.Dir)
		if !filepath.IsAbs(dir) && !strings.HasPrefix(dir, "~") {
			dir = filepath.Join(p.Dir, dir)
		}
		argv := append([]string{input.Command}, input.Args...)
		return Command{Text: ShellWords(argv), argv: argv, dir: dir}, true
	}
	return Command{Text: strings.TrimPrefix(input.Command, idleEval), dir: p.Dir}, true
}

func (p Payload) runsShell() bool { return p.Tool == "Bash" || p.Tool == "Monitor" }

// typedBy is the text that named keys spell.
func typedBy(keys []string) string {
	var text strings.Builder
	for _, key := range keys {
		if utf8.RuneCountInString(key) > 1 {
			key = map[string]string{"space": " ", "enter": "\n", "return": "\n"}[strings.ToLower(key)]
		}
		text.WriteString(key)
	}
	return text.String()
}

// editedFile is the file that the call changes, if its tool is one that edits.
func (p Payload) editedFile() (file string, edits bool) {
	if !slices.Contains([]string{"Write", "Edit", "MultiEdit", "NotebookEdit"}, p.Tool) {
		return "", false
	}
	var input struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	}
	_ = json.Unmarshal(p.Input, &input) // Claude refuses such a call itself
	file = strings.TrimSpace(cmp.Or(input.File, input.Notebook))
	return file, file != ""
}

// Judge asks the gate about the call, whatever its tool.
func (p Payload) Judge(rules gate.Context) gate.Verdict {
	if command, runs := p.Command(); runs {
		if rules.Turn == nil { // the call is real, so the disk counts, even with no record of the turn
			rules.Turn = &journal{}
		}
		return command.judge(rules)
	}
	if file, edits := p.editedFile(); edits {
		rules.Dir = cmp.Or(p.Dir, rules.Dir)
		return gate.Edit(file, rules)
	}
	return gate.Verdict{}
}

func (c Command) judge(rules gate.Context) gate.Verdict {
	if rest, inHome := strings.CutPrefix(c.dir, "~"); inHome {
		c.dir = rules.Home + rest
	}
	rules.Dir = cmp.Or(c.dir, rules.Dir)
	switch {
	case c.unreadable:
		return gate.Verdict{Hold: true, Reason: "has a form that Voxa cannot read"}
	case c.typed:
		return gate.Typed(c.Text, rules)
	case c.argv != nil:
		return gate.Argv(c.argv, rules)
	}
	return gate.Command(c.Text, rules)
}

// ShellWords writes arguments as a shell would read them back.
func ShellWords(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,@+"
		if words[i] = word; word == "" || strings.Trim(word, plain) != "" {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
