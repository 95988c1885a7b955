package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"voxa/core/card"
	"voxa/core/claude/hook"
	"voxa/core/event"
	"voxa/core/gate"
)

// maxDiff bounds a card's diff. A command is always shown whole.
const maxDiff = 200 << 10

// Ask is a permission request of Claude's, as one card or, for questions, several in turn.
type Ask struct {
	Cards []event.Card
	call  hook.Payload
	// rule is the permission that "always" saves.
	rule json.RawMessage
}

// NewAsk describes a permission request.
func NewAsk(p hook.Payload, rules gate.Context) Ask {
	input := gjson.ParseBytes(p.Input)
	ask := Ask{call: p}
	switch {
	case p.Tool == "AskUserQuestion" && input.Get("questions.0").Exists():
		for _, question := range input.Get("questions").Array() {
			ask.Cards = append(ask.Cards, questionCard(question))
		}
	case p.Tool == "ExitPlanMode" && strings.TrimSpace(input.Get("plan").Str) == "":
		ask.Cards = []event.Card{{
			Kind: event.CardPlan, Title: "Leave plan mode?", Detail: "Claude has written no plan.", Options: card.YesNo("Leave plan mode", "Keep planning"),
		}}
	case p.Tool == "ExitPlanMode":
		ask.Cards = []event.Card{{
			Kind: event.CardPlan, Title: "Go ahead with this plan?", Detail: input.Get("plan").Str,
			Format: event.FormatMarkdown, Options: card.YesNo("Approve the plan", "Keep planning"),
		}}
	default:
		c := permissionCard(p, input, rules)
		// A subagent's prompt may have to be answered on the screen, where rules differ.
		if label, rule := narrowRule(p); rule != nil && c.Danger == "" && p.Agent == "" {
			c.Options, ask.rule = slices.Insert(c.Options, 1, event.Option{ID: event.Always, Label: "Always allow " + label + " in this project"}), rule
		}
		ask.Cards = []event.Card{c}
	}
	return ask
}

// ShownAs reports whether a dialog on the screen is about this very request.
func (a Ask) ShownAs(d *Dialog) bool {
	input, shown := gjson.ParseBytes(a.call.Input), d.Title+d.Body
	switch {
	case a.call.Tool == "Bash":
		return SameWords(input.Get("command").Str, d.Command)
	case a.Cards[0].Kind != event.CardPermission:
		return a.Cards[0].Kind == event.CardPlan && strings.Contains(shown, "proceed?") && d.Command == ""
	case input.Get("file_path").Exists():
		return d.Command == "" && HasWords(filepath.Base(input.Get("file_path").Str), shown)
	}
	// Other tools show their name or their arguments.
	_, name, _ := strings.Cut(strings.TrimPrefix(a.call.Tool, "mcp__"), "__")
	return d.Command == "" && HasWords(strings.ToLower(cmp.Or(name, input.Get("url").Str, a.call.Tool)), strings.ToLower(shown))
}

// Decide turns the answers to all the cards into Claude's reply.
func (a Ask) Decide(answers []card.Answer) hook.Decision {
	// The input is echoed because questions and plans ignore a bare allow.
	allow := hook.Decision{Behavior: "allow", Input: a.call.Input}
	switch first := answers[0]; {
	case a.Cards[0].Kind == event.CardQuestion:
		chosen := map[string]string{}
		for i, c := range a.Cards {
			chosen[c.Title] = strings.Join(answers[i].Labels(c), ", ")
		}
		allow.Input, _ = sjson.SetBytes(slices.Clone(a.call.Input), "answers", chosen)
		return allow
	case first.Is(event.Always):
		allow.Permissions = a.rule
		return allow
	case first.Is(event.Yes):
		return allow
	case first.Text != "":
		return hook.Decision{Behavior: "deny", Message: "The user declined this and said: " + first.Text}
	}
	return hook.Decision{Behavior: "deny", Message: "The user declined this. Do not try another way to do it; ask what they want instead."}
}

func questionCard(question gjson.Result) event.Card {
	c := event.Card{
		Kind: event.CardQuestion, Title: question.Get("question").Str, Detail: question.Get("header").Str,
		Multiple: question.Get("multiSelect").Bool(), Options: []event.Option{},
	}
	for i, option := range question.Get("options").Array() {
		c.Options = append(c.Options, event.Option{ID: fmt.Sprint(i + 1), Label: option.Get("label").Str, Description: option.Get("description").Str})
	}
	return c
}

func permissionCard(p hook.Payload, input gjson.Result, rules gate.Context) event.Card {
	c := event.Card{Kind: event.CardPermission, Options: card.YesNo("Approve", "Decline")}
	path := input.Get("file_path").Str
	command, runs := p.Command()
	switch {
	case runs:
		c.Title, c.Detail, c.Format = "Run this command?", command.Text, event.FormatCommand
		if strings.HasSuffix(p.Tool, "pty_write") {
			c.Title = "Type this into a terminal?"
		}
		if p.Tool != "Bash" { // its other arguments, such as the folder, matter too
			others := input.Get("@ugly").Raw
			if p.Tool == "Monitor" { // its command is shown whole already
				others, _ = sjson.Delete(others, "command")
			}
			c.Detail += "\n# " + others
		}
	case (p.Tool == "Edit" || p.Tool == "Write") && path != "":
		c.Title, c.Detail, c.Format = fmt.Sprintf("%s %s?", p.Tool, shortPath(path, rules.Project)), fileDiff(p.Tool, path, input), event.FormatDiff
	default:
		var pretty bytes.Buffer
		_ = json.Indent(&pretty, p.Input, "", "  ")
		c.Title, c.Detail = fmt.Sprintf("Use %s?", toolName(p.Tool)), pretty.String()
	}
	if verdict := p.Judge(rules); runs {
		c = WithVerdict(c, verdict)
	} else if verdict.Hold {
		c.Danger, c.Title = verdict.Reason, "Careful: this "+verdict.Reason+". "+c.Title
	}
	c.Title, c.Detail = Visible(c.Title), Visible(c.Detail)
	return c
}

// WithVerdict marks a card as dangerous if the gate holds what it asks about.
func WithVerdict(c event.Card, verdict gate.Verdict) event.Card {
	if verdict.Hold {
		c.Danger, c.Title = verdict.Reason, "Careful: this "+verdict.Reason+". Run it?"
	}
	return c
}

// Visible spells out the characters that could hide or reorder part of a command.
func Visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || (unicode.Is(unicode.Bidi_Control, r) && r > '\u200f')) {
			fmt.Fprintf(&shown, "<U+%04X>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func fileDiff(tool, path string, input gjson.Result) string {
	var before string
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() < 4<<20 {
		data, _ := os.ReadFile(path)
		before = strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	after := input.Get("content").Str
	if tool == "Edit" {
		old, replacement, times := input.Get("old_string").Str, input.Get("new_string").Str, 1
		if input.Get("replace_all").Bool() {
			times = -1
		}
		if !strings.Contains(before, old) {
			before = old
		}
		after = strings.Replace(before, old, replacement, times)
	}
	_, text, _ := strings.Cut(string(diff.Diff(path, []byte(before), path, []byte(strings.ReplaceAll(after, "\r\n", "\n")))), "\n")
	if len(text) > maxDiff {
		text = strings.ToValidUTF8(text[:maxDiff], "") + fmt.Sprintf("\n… and %d KB more, not shown", (len(text)-maxDiff)>>10+1)
	}
	return cmp.Or(text, "(no change)")
}

func shortPath(path, project string) string {
	if relative, err := filepath.Rel(project, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func toolName(tool string) string {
	if server, name, isMCP := strings.Cut(strings.TrimPrefix(tool, "mcp__"), "__"); isMCP {
		return name + " from " + server
	}
	return tool
}

// Step says in a few words what a tool call does.
func Step(p hook.Payload) string {
	input := gjson.ParseBytes(p.Input)
	step := "Using " + toolName(p.Tool)
	verb := map[string]string{"Read": "Reading ", "Edit": "Editing ", "Write": "Writing "}[p.Tool]
	switch command, runs := p.Command(); {
	case runs:
		step = "Running " + strings.Join(strings.Fields(command.Text), " ")
	case verb != "":
		step = verb + shortPath(input.Get("file_path").Str, p.Dir)
	case input.Get("pattern").Exists() || input.Get("query").Exists():
		step = "Searching for " + input.Get("pattern").Str + input.Get("query").Str
	case p.Tool == "Agent" || p.Tool == "Task":
		step = "Starting a subagent: " + input.Get("description").Str
	case p.Tool == "AskUserQuestion":
		step = "Asking a question"
	}
	if runes := []rune(step); len(runes) > 160 {
		step = string(runes[:159]) + "…"
	}
	return Visible(step)
}
