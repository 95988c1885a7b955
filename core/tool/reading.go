package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"voxa/core/claude/transcript"
	"voxa/core/event"
	"voxa/core/phrase"
	"voxa/core/session"
)

type readingTools struct{ *session.Manager }

// Reading are the tools that report on a session.
func Reading(m *session.Manager) []Tool {
	t := readingTools{m}
	return []Tool{
		New("get_claude_status", Reads, t.status),
		New("read_session", Reads, t.read),
		New("get_cost", Reads, t.cost),
	}
}

type statusResult struct {
	about
	Step   string       `json:"step,omitempty"`
	Result string       `json:"result,omitempty"`
	Queued int          `json:"queued"`
	Paused string       `json:"paused,omitempty"`
	Cards  []event.Card `json:"cards"`
}

func (t readingTools) status(_ context.Context, _ Caller, args targetArgs) (statusResult, error) {
	s, last, err := t.Status(args.Target)
	if lost := t.Lost(); err != nil && args.Target == "" && lost != "" {
		status := event.Idle
		if strings.HasPrefix(lost, session.Exited) {
			status = event.Errored
		}
		return statusResult{about: describe(event.Session{Status: status}, "%s.", lost), Cards: []event.Card{}}, nil
	}
	if errors.Is(err, session.ErrNoSession) && args.Target == "" {
		return statusResult{about: describe(event.Session{Status: event.Idle}, "%s", noneActive(t.List())), Cards: []event.Card{}}, nil
	}
	result := statusResult{
		about: describe(s, "%s is idle.", s.Name), Step: s.Step, Result: last.Text, Queued: s.Queued, Paused: s.Paused,
		Cards: slices.DeleteFunc(t.Events.State().Cards, func(c event.Card) bool { return c.Session != s.ID }),
	}
	switch {
	case s.Status == event.Waiting && len(result.Cards) > 0:
		result.Message = fmt.Sprintf("%s is waiting for you: %s", s.Name, phrase.Ended(result.Cards[0].Title))
		if c := result.Cards[0]; c.Format == event.FormatCommand {
			result.Message += " " + brief(c.Detail, 300)
		}
	case s.Status == event.Waiting:
		result.Message = s.Name + " is waiting for you in its terminal."
	case s.Status == event.Working:
		result.Message = fmt.Sprintf("%s is working. %s.", s.Name, cmp.Or(s.Step, "It is thinking"))
	case s.Status == event.Finished:
		result.Message = fmt.Sprintf("%s has finished. It said: %s", s.Name, brief(last.Text, 300))
	case s.Status == event.Errored:
		result.Message = fmt.Sprintf("%s hit an error: %s", s.Name, brief(last.Text, 300))
	}
	if s.Queued > 0 {
		result.Message = phrase.Ended(result.Message)
	}
	if s.Paused != "" {
		result.Message += fmt.Sprintf(" Its queue of %s is waiting: %s.", phrase.Count(s.Queued, "task"), s.Paused)
	} else if s.Queued > 0 {
		result.Message += fmt.Sprintf(" %s queued.", phrase.Count(s.Queued, "more task"))
	}
	return result, err
}

func noneActive(sessions []event.Session) string {
	if len(sessions) == 0 {
		return "No session is running."
	}
	return fmt.Sprintf("No session is active; switch to one, such as %s.", sessions[0].Name)
}

type readArgs struct {
	Last   int    `json:"last,omitempty" jsonschema:"how many messages to read, up to 200; 5 if left out"`
	Search string `json:"search,omitempty" jsonschema:"words to look for, instead of reading the latest messages"`
	targetArgs
}

type messagesResult struct {
	about
	Messages []transcript.Message `json:"messages"`
}

func (t readingTools) read(_ context.Context, _ Caller, args readArgs) (messagesResult, error) {
	if args.Last < 0 {
		return messagesResult{}, fmt.Errorf("last is %d; give a number from 1 to %d", args.Last, transcript.MaxMessages)
	}
	s, messages, err := t.Messages(args.Target, strings.TrimSpace(args.Search), cmp.Or(args.Last, 5))
	result := messagesResult{about: describe(s, "%s", recap(messages)), Messages: append([]transcript.Message{}, messages...)}
	if len(messages) == 0 && args.Search != "" {
		result.Message = fmt.Sprintf("Nothing in %s mentions %q.", s.Name, args.Search)
	}
	return result, err
}

// recap retells the last few messages.
func recap(messages []transcript.Message) string {
	var lines []string
	for _, message := range messages[max(0, len(messages)-5):] {
		who := map[string]string{transcript.RoleUser: "You said", transcript.RoleAssistant: "Claude said"}[message.Role]
		lines = append(lines, fmt.Sprintf("%s: %s", cmp.Or(who, "Tool"), brief(message.Text, 400)))
	}
	return cmp.Or(strings.Join(lines, "\n"), "Nothing has been said there yet.")
}

type costResult struct {
	about
	transcript.Cost
}

func (t readingTools) cost(_ context.Context, _ Caller, args targetArgs) (costResult, error) {
	s, cost, err := t.Cost(args.Target)
	dollars := fmt.Sprintf("$%.2f", cost.USD)
	if cost.USD > 0 && cost.USD < 0.005 {
		dollars = "less than a cent"
	}
	result := costResult{Cost: cost, about: describe(s, "%s has used %d tokens in and %d out, which cost %s",
		s.Name, cost.InputTokens+cost.CacheReadTokens+cost.CacheWriteTokens, cost.OutputTokens, dollars)}
	if cost.Estimated {
		result.Message += " by my estimate"
	}
	if len(cost.Unpriced) > 0 {
		result.Message += ", leaving out " + strings.Join(cost.Unpriced, " and ") + ", whose price is not in the settings"
	}
	result.Message += "."
	return result, err
}
