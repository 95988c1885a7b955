package tool

import (
	"context"
	"fmt"
	"strings"

	"voxa/core/card"
	"voxa/core/claude"
	"voxa/core/event"
	"voxa/core/gate"
	"voxa/core/gate/speech"
	"voxa/core/phrase"
	"voxa/core/session"
)

type requestArgs struct {
	Text string `json:"text" jsonschema:"the request, in the person's own words and language"`
	targetArgs
}

type receipt struct {
	about
	Request string        `json:"request,omitempty"`
	State   event.Receipt `json:"state,omitempty"`
}

// dangerous is a dictated request that waits on a card.
type dangerous struct {
	session.Dispatch
	Queue bool `json:"queue,omitempty"`
}

type requestTools struct {
	*session.Manager
	confirmDanger card.Confirmation[dangerous]
}

// Requests are the tools that give Claude work, and manage the queue.
func Requests(m *session.Manager) []Tool {
	t := requestTools{Manager: m}
	t.confirmDanger = card.NewConfirmation(m.Cards, "dangerous request", func(ctx context.Context, d dangerous, _ card.Person) (string, error) {
		d.Passes = speech.SpelledCommands(d.Text)
		result, err := t.dispatch(ctx, d)
		if result.State == event.Failed && err != nil {
			err = card.Final(err)
		}
		return result.Message, err
	})
	return []Tool{
		New("send_to_claude", Dispatches, t.guarded(false)),
		New("queue_task", Dispatches, t.guarded(true)),
		New("list_queue", Reads, t.listQueue),
		New("remove_task", Changes, t.removeTask),
		New("resume_queue", Changes, t.resumeQueue),
		New("stop_claude", Changes, t.stop),
		New("claude_command", Changes, t.command),
	}
}

// guarded puts a destructive request on a card, and dispatches any other.
func (t requestTools) guarded(queue bool) func(context.Context, Caller, requestArgs) (receipt, error) {
	return func(ctx context.Context, by Caller, args requestArgs) (receipt, error) {
		d := dangerous{Target: args.Target, Text: args.Text, ID: by.ID, Queue: queue}
		if _, repeated := t.Receipt(by.ID); repeated {
			return t.dispatch(ctx, d)
		}
		words, err := claude.Prompt(args.Text)
		if err != nil {
			return receipt{}, err
		}
		s, err := t.Find(args.Target)
		if err != nil {
			return receipt{}, err
		}
		d.Target = s.ID
		verdict := speech.Request(words, gate.NewContext(t.Config, s.Dir, s.Dir))
		if !verdict.Hold {
			return t.dispatch(ctx, d)
		}
		if !queue {
			if err := t.CheckFree(ctx, s.ID); err != nil {
				return receipt{}, err
			}
		}
		raised, err := t.confirmDanger.Ask(claude.WithVerdict(event.Card{
			Session: s.ID, Name: s.Name, Dir: s.Dir, Kind: event.CardRequest, Detail: claude.Visible(args.Text), Options: card.YesNo("Run it", "Decline"),
		}, verdict), d)
		result := receipt{about: describe(s, "%s", raised.Title)}
		result.Card = raised.ID
		return result, err
	}
}

func (t requestTools) dispatch(ctx context.Context, d dangerous) (receipt, error) {
	var r event.Request
	var err error
	if d.Queue {
		r, err = t.Enqueue(d.Dispatch)
	} else {
		r, err = t.Send(ctx, d.Dispatch)
	}
	s, _ := t.Find(r.Session)
	result := receipt{about: describe(s, "Sent to %s.", s.Name), Request: r.ID, State: r.State}
	switch {
	case r.State == event.Queued && s.Paused != "":
		result.Message = fmt.Sprintf("Queued in %s. The queue is waiting: %s.", s.Name, s.Paused)
	case r.State == event.Queued:
		result.Message = fmt.Sprintf("Queued in %s.", s.Name)
	}
	return result, err
}

type tasksResult struct {
	about
	Tasks  []event.Request `json:"tasks"`
	Paused string          `json:"paused,omitempty"`
}

func (t requestTools) listQueue(_ context.Context, _ Caller, args targetArgs) (tasksResult, error) {
	s, tasks, err := t.Tasks(args.Target)
	result := tasksResult{about: describe(s, "Nothing is queued in %s.", s.Name), Tasks: tasks, Paused: s.Paused}
	var lines []string
	for i, task := range tasks {
		lines = append(lines, fmt.Sprintf("%d, %s", i+1, brief(task.Text, 80)))
	}
	if len(lines) > 0 {
		result.Message = fmt.Sprintf("%s queued in %s: %s.", phrase.Count(len(tasks), "task"), s.Name, some(lines, "; "))
	}
	if s.Paused != "" {
		result.Message += fmt.Sprintf(" The queue is waiting: %s.", s.Paused)
	}
	return result, err
}

// brief is text on one line, cut to a number of characters.
func brief(text string, most int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

type removeArgs struct {
	Task string `json:"task" jsonschema:"the task's id, its position from 1, last, or all"`
	targetArgs
}

func (t requestTools) removeTask(ctx context.Context, by Caller, args removeArgs) (tasksResult, error) {
	removed, err := t.RemoveTasks(args.Target, strings.TrimSpace(args.Task))
	if err != nil {
		return tasksResult{}, err
	}
	result, err := t.listQueue(ctx, by, args.targetArgs)
	if result.Message = fmt.Sprintf("Removed %s.", phrase.Count(len(removed), "task")); len(removed) == 1 {
		result.Message = fmt.Sprintf("Removed “%s”.", brief(removed[0].Text, 80))
	}
	return result, err
}

func (t requestTools) resumeQueue(_ context.Context, _ Caller, args targetArgs) (about, error) {
	s, err := t.ResumeQueue(args.Target)
	if s.Queued == 0 {
		return describe(s, "Nothing is queued in %s.", s.Name), err
	}
	return describe(s, "The queue in %s goes on, with %s.", s.Name, phrase.Count(s.Queued, "task")), err
}

func (t requestTools) stop(ctx context.Context, _ Caller, args targetArgs) (about, error) {
	s, stopped, err := t.Stop(ctx, args.Target)
	if !stopped {
		return describe(s, "%s was not working on anything.", s.Name), err
	}
	return describe(s, "Stopped %s.", s.Name), err
}

type commandArgs struct {
	Command string `json:"command" jsonschema:"clear, compact, context, init, review, code-review, security-review, model NAME, effort LEVEL or rename NAME"`
	targetArgs
}

func (t requestTools) command(ctx context.Context, _ Caller, args commandArgs) (about, error) {
	s, err := t.Command(ctx, args.Target, args.Command)
	return describe(s, "Ran /%s in %s.", strings.TrimLeft(args.Command, "/ "), s.Name), err
}
