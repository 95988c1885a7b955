package macapp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"voxa/core/card"
	"voxa/core/claude/hook"
	"voxa/core/event"
	"voxa/core/mac"
	"voxa/core/mac/banner"
	"voxa/core/mac/window"
	"voxa/core/menu"
	"voxa/core/tool"
)

// do carries out a click, and shows what went wrong.
func (a *App) do(action menu.Action) {
	if _, busy := a.underWay.LoadOrStore(action, true); busy {
		return
	}
	err := a.act(action)
	a.underWay.Delete(action)
	wish(a.survey)
	if err != nil && a.ctx.Err() == nil {
		a.System.Dialogs.Show(a.ctx, Failure("That did not work", err))
	}
}

// Failure is the dialog for an error.
func Failure(title string, err error) mac.Dialog {
	return mac.Dialog{Title: title, Message: banner.Sentence(err.Error()), Buttons: []string{"OK"}, Default: true}
}

func (a *App) act(action menu.Action) error {
	switch action.Verb {
	case menu.CallTool:
		return a.clickTool(action.Value, action.ID)
	case menu.Answer:
		a.banners.Answer(a.ctx, action.ID, card.Pick(action.Value), card.ViaMenu)
	case menu.ShowCard:
		a.banners.Show(a.ctx, action.ID, card.ViaMenu)
	case menu.OpenWindow:
		return a.openWindow(action.ID)
	case menu.ReadJob:
		return a.readJob(action.ID, action.Value)
	case menu.Pair:
		return a.pair(a.Daemon.Invite())
	case menu.Revoke:
		return a.revoke(action.ID, action.Value)
	case menu.OpenDashboard:
		return a.System.Workspace.OpenURL(a.Daemon.Invite().LocalURL)
	case menu.Tailscale:
		return a.toggleTailscale()
	case menu.Grant:
		return a.grant(action.ID)
	case menu.Guide:
		a.desk.Permissions.Guide(a.ctx)
	case menu.Set:
		return a.set(action.ID, action.Value)
	case menu.GeminiKey:
		return a.askForKey()
	case menu.Login:
		return a.toggleLogin()
	case menu.Quit:
		a.quit()
	}
	return nil
}

func (a *App) callTool(ctx context.Context, name string, args map[string]any, result any) error {
	var raw json.RawMessage
	if args != nil {
		raw, _ = json.Marshal(args) // strings and numbers
	}
	raw, err := a.Daemon.Tools.Call(ctx, tool.Caller{Via: card.ViaMenu}, name, raw)
	if err != nil {
		return err
	}
	return json.Unmarshal(raw, result)
}

func (a *App) clickTool(name, id string) error {
	argument := "target"
	if name == "stop_job" {
		argument = "job"
	}
	var reply tool.Reply
	err := a.callTool(a.ctx, name, map[string]any{argument: id}, &reply)
	if reply.Card != "" {
		a.banners.Show(a.ctx, reply.Card, card.ViaMenu)
	}
	return err
}

func (a *App) confirm(title, message, button string) bool {
	return a.System.Dialogs.Show(a.ctx, mac.Dialog{Title: title, Message: message, Buttons: []string{button, "Cancel"}}).Button == 0
}

func (a *App) openWindow(session string) error {
	for _, s := range a.Daemon.Events.State().Sessions {
		if s.ID != session {
			continue
		}
		setting := a.current().TerminalApp
		if setting == "none" { // that is about windows that nobody asked for
			setting = "auto"
		}
		if err := window.Open(a.ctx, a.desk, setting, s.Watch); err != nil {
			dialog := Failure("Run this in a terminal to see "+s.Name, err)
			dialog.Detail = hook.ShellWords(s.Watch)
			a.System.Dialogs.Show(a.ctx, dialog)
		}
	}
	return nil
}

func (a *App) readJob(id, title string) error {
	var read struct{ Lines []string }
	if err := a.callTool(a.ctx, "read_job", map[string]any{"job": id, "last": 14}, &read); err != nil {
		return err
	}
	a.System.Dialogs.Show(a.ctx, mac.Dialog{Title: title, Detail: strings.Join(read.Lines, "\n") + "\n", Buttons: []string{"Close"}, Default: true})
	return nil
}

func (a *App) grant(name string) error {
	for _, entry := range a.current().Permissions {
		if entry.Name() == name {
			return a.desk.Permissions.Grant(a.ctx, entry.Permission)
		}
	}
	return nil
}

// quit asks first when a session would end with the app.
func (a *App) quit() {
	var ending []string
	sessions := a.Daemon.Events.State().Sessions
	for _, s := range slices.DeleteFunc(sessions, func(s event.Session) bool { return !s.Ephemeral }) {
		ending = append(ending, fmt.Sprintf("%s (%s)", s.Name, s.Status))
	}
	if ending == nil || a.confirm("Quitting ends "+strings.Join(ending, ", "),
		"Work in progress there stops. Voxa resumes the conversation when it starts again. Sessions in tmux and attached ones keep running.", "Quit") {
		a.Quit()
	}
}
