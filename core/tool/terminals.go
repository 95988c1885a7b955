package tool

import (
	"context"
	"errors"
	"fmt"

	"voxa/core/card"
	"voxa/core/claude"
	"voxa/core/event"
	"voxa/core/phrase"
	"voxa/core/session"
)

type terminalTools struct {
	*session.Manager
	confirmClose card.Confirmation[session.Closing]
}

// Terminals are the tools for the terminals that the person has open.
func Terminals(m *session.Manager) []Tool {
	t := terminalTools{Manager: m}
	t.confirmClose = card.NewConfirmation(m.Cards, "close", func(ctx context.Context, c session.Closing, _ card.Person) (string, error) {
		err := m.Close(ctx, c)
		if errors.Is(err, session.ErrGone) {
			err = card.Final(err)
		}
		return fmt.Sprintf("Closed %s.", c.Name), err
	})
	view, escape := New("view_terminal", Reads, t.view), New("press_escape", Changes, t.escape)
	view.Silent, escape.Silent = true, true
	return []Tool{
		New("list_terminals", Reads, t.list),
		New("attach_terminal", Changes, t.attach),
		New("detach_terminal", Changes, t.detach),
		New("close_terminal", Changes, t.close),
		view, escape,
	}
}

type terminalsResult struct {
	Reply
	Terminals []session.OpenTerminal `json:"terminals"`
}

func (t terminalTools) list(ctx context.Context, _ Caller, _ none) (terminalsResult, error) {
	open, problem := t.Terminals(ctx)
	result := terminalsResult{Message: "No Claude is open in a terminal.", Terminals: append([]session.OpenTerminal{}, open...)}
	var lines []string
	for _, o := range open {
		lines = append(lines, fmt.Sprintf("%s in %s, %s", o.Name, o.App, o.Status))
	}
	if len(lines) > 0 {
		result.Message = fmt.Sprintf("%s: %s.", phrase.Count(len(open), "open terminal"), some(lines, "; "))
	}
	if problem != nil {
		result.Message += fmt.Sprintf(" Some may be out of reach: %v.", problem)
	}
	return result, nil
}

type terminalArgs struct {
	Target string `json:"target,omitempty" jsonschema:"the terminal's id, name or folder"`
}

type attachResult struct {
	about
	Recap string `json:"recap"`
	// Hooks is the settings file to which Voxa has just added its hooks.
	Hooks string `json:"hooks_installed,omitempty"`
}

func (t terminalTools) attach(ctx context.Context, _ Caller, args terminalArgs) (attachResult, error) {
	s, err := t.Attach(ctx, args.Target)
	if err != nil {
		return attachResult{}, err
	}
	_, messages, _ := t.Messages(s.ID, "", 4) // attached all the same
	result := attachResult{about: describe(s.Session, "Attached to %s, which is %s.", s.Name, s.Status), Recap: recap(messages)}
	switch {
	case s.HooksAdded:
		result.Hooks = claude.SettingsFile(t.Config)
		result.Message += " I added Voxa's hooks to your Claude settings; `voxa hooks remove` takes them out."
	case s.HooksError != nil:
		result.Message += fmt.Sprintf(" Its commands are not gated, because Voxa's hooks could not be added: %v.", s.HooksError)
	}
	if len(messages) > 0 {
		result.Message += " " + recap(messages[len(messages)-1:])
	}
	return result, nil
}

func (t terminalTools) detach(_ context.Context, _ Caller, args targetArgs) (about, error) {
	s, err := t.Detach(args.Target)
	return describe(s, "Detached from %s. It keeps running.", s.Name), err
}

func (t terminalTools) close(ctx context.Context, _ Caller, args terminalArgs) (Reply, error) {
	c, err := t.ToClose(ctx, args.Target)
	if err != nil {
		return Reply{}, err
	}
	raised, err := t.confirmClose.Ask(event.Card{
		Session: c.Session, Name: c.Name, Dir: c.Dir, Kind: event.CardConfirm, Title: fmt.Sprintf("Close %s?", c.Name),
		Detail:  fmt.Sprintf("This ends the Claude in %s, and whatever it is doing. Its conversation can be resumed.", t.Config.Abbreviate(c.Dir)),
		Options: card.YesNo("Close", "Keep it"),
	}, c)
	return Reply{Message: raised.Title, Card: raised.ID}, err
}

type screenResult struct {
	Reply
	Screen string `json:"screen"`
}

func (t terminalTools) view(ctx context.Context, _ Caller, args targetArgs) (screenResult, error) {
	screen, err := t.Screen(ctx, args.Target)
	return screenResult{Message: "Here is the terminal.", Screen: screen}, err
}

func (t terminalTools) escape(_ context.Context, _ Caller, args targetArgs) (about, error) {
	s, err := t.Escape(args.Target)
	return describe(s, "Pressed Esc in %s.", s.Name), err
}
