package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"voxa/core/event"
)

// Dialog is a choice on Claude's screen.
type Dialog struct {
	Title, Body string
	Options     []string
	// Selected is the option under the cursor, or -1 while there is none, as when a draft has the keys.
	Selected int
	// AwaitsArrow is set for a dialog that may ignore Enter until an arrow key has been pressed.
	AwaitsArrow bool
	// Command is the command in a permission dialog.
	Command string
}

// Same reports whether two readings are of one dialog. A countdown in the body may differ.
func (d *Dialog) Same(other *Dialog) bool {
	return other != nil && d.Title == other.Title && SameWords(d.Body, other.Body) &&
		SameWords(strings.Join(d.Options, "\n"), strings.Join(other.Options, "\n"))
}

// parseDialog reads a dialog whose hint of keys is the last of the lines.
func parseDialog(lines []string) *Dialog {
	last := len(lines) - 1
	if last < 0 || !slices.ContainsFunc([]string{"esc to", "enter to", "send or clear"},
		func(hint string) bool { return strings.Contains(strings.ToLower(lines[last]), hint) }) {
		return nil
	}
	d := &Dialog{Selected: -1, AwaitsArrow: strings.Contains(lines[last], "↑/↓ to choose")}
	top := last
	for top >= 0 && !isRule(lines[top]) {
		top--
	}
	lines = trimBlank(lines[top+1 : max(last, top+1)])
	first := len(lines)
	for first > 0 && lines[first-1] != "" {
		first--
	}
	first += d.readOptions(lines[first:])
	if len(d.Options) < 2 {
		return nil
	}
	d.readText(lines[:first])
	return d
}

// readOptions reads the options that end a paragraph, and returns where they begin.
func (d *Dialog) readOptions(paragraph []string) (first int) {
	bare := func(line string) string { return strings.TrimSpace(strings.Replace(line, "❯", " ", 1)) }
	if len(paragraph) == 2 {
		above, up := strings.CutPrefix(bare(paragraph[0]), "↑ ")
		below, down := strings.CutPrefix(bare(paragraph[1]), "↓ ")
		if up && down { // these stand in for a cursor
			d.Options = []string{above, below}
			return 0
		}
	}
	indent := func(line string) int {
		line = strings.Replace(line, "❯", " ", 1)
		return len(line) - len(strings.TrimLeft(line, " "))
	}
	cursor := slices.IndexFunc(paragraph, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "❯") })
	first = slices.IndexFunc(paragraph, func(line string) bool { return strings.HasPrefix(bare(line), "1. ") })
	numbered := first >= 0
	if !numbered {
		if first = cursor; cursor < 0 {
			return 0
		}
		for first > 0 && indent(paragraph[first-1]) == indent(paragraph[cursor]) {
			first--
		}
	}
	for i, line := range paragraph[first:] {
		label, isOption := strings.CutPrefix(bare(line), strconv.Itoa(len(d.Options)+1)+". ")
		if !isOption && (numbered || indent(line) > indent(paragraph[first])) {
			d.Options[len(d.Options)-1] += "\n" + bare(line) // a wrapped label, or a description
			continue
		}
		if first+i == cursor {
			d.Selected = len(d.Options)
		}
		d.Options = append(d.Options, strings.TrimSuffix(label, " ✔")) // shown while the dialog closes
	}
	return first
}

func (d *Dialog) readText(lines []string) {
	var body, framed []string
	inFrame, inCountdown := false, false
	for _, line := range lines {
		line = strings.TrimSpace(line)
		inCountdown = line != "" && (inCountdown || strings.Contains(line, "will automatically block"))
		switch {
		case strings.HasPrefix(line, "╌╌╌╌"):
			inFrame = !inFrame
		case inCountdown, isRule(line), strings.HasPrefix(line, "Tip: ") && !inFrame && len(body) == 0, line == "" && (len(body) == 0 || body[len(body)-1] == ""):
		case d.Title == "":
			d.Title = line
		default:
			if body = append(body, line); inFrame {
				framed = append(framed, line)
			}
		}
	}
	d.Body = strings.TrimSpace(strings.Join(body, "\n"))
	if strings.HasPrefix(d.Title, "Bash command") {
		// Older releases have no frame, and put the description on the line below.
		paragraph, _, _ := strings.Cut(d.Body, "\n\n")
		d.Command = cmp.Or(strings.Join(framed, "\n"), paragraph[:max(0, strings.LastIndexByte(paragraph, '\n'))], paragraph)
	}
}

// Cancel is the choice of Esc in place of an option.
const Cancel = -1

// Card describes the dialog, and maps each of the card's option ids to an index in Options, or Cancel.
func (d *Dialog) Card() (event.Card, map[string]int) {
	c := event.Card{Kind: event.CardDialog, Title: d.Title, Detail: d.Body}
	if strings.HasPrefix(d.Title, "WARNING") {
		c.Danger = "lets Claude run anything without asking"
	}
	yes, no := d.yesAndNo()
	if yes < 0 {
		return d.question(c)
	}
	c.Options = []event.Option{{ID: event.Yes, Label: d.label(yes)}, {ID: event.No, Label: "No"}}
	if no != Cancel {
		c.Options[1].Label = d.label(no)
	}
	return c, map[string]int{event.Yes: yes, event.No: no}
}

func (d *Dialog) label(option int) string { return strings.ReplaceAll(d.Options[option], "\n", " ") }

// yesAndNo chooses by meaning, since numbers and order vary. Yes is never an option that widens permissions.
func (d *Dialog) yesAndNo() (yes, no int) {
	yes, no = -1, Cancel
	if strings.HasPrefix(d.Title, "Ask") {
		return yes, no
	}
	for i := range d.Options {
		label := strings.ToLower(d.label(i))
		word := strings.TrimRight(strings.Fields(label + " .")[0], ",.")
		widens := slices.ContainsFunc([]string{"auto", "always", "don't ask", "don’t ask", "all edits", "bypass", "session", "remember"},
			func(phrase string) bool { return strings.Contains(label, phrase) })
		switch {
		case yes < 0 && !widens && slices.Contains([]string{"yes", "continue", "allow", "deliver", "use"}, word):
			yes = i
		case no == Cancel && !strings.Contains(label, "tell claude") && slices.Contains([]string{"no", "deny", "exit"}, word):
			no = i
		}
	}
	return yes, no
}

func (d *Dialog) question(c event.Card) (event.Card, map[string]int) {
	c.Kind = event.CardQuestion
	choices := map[string]int{}
	for i, option := range d.Options {
		if label, description, _ := strings.Cut(option, "\n"); !strings.Contains(label, "Type something") {
			id := fmt.Sprint(len(c.Options) + 1)
			c.Options, choices[id] = append(c.Options, event.Option{ID: id, Label: label, Description: description}), i
		}
	}
	return c, choices
}
