package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"voxa/core/card"
	"voxa/core/claude/hook"
	"voxa/core/claude/transcript"
	"voxa/core/event"
	"voxa/core/folder"
	"voxa/core/phrase"
	"voxa/core/session"
)

type none struct{}

type pathArgs struct {
	Path string `json:"path" jsonschema:"the folder, as a path or as the person said its name"`
}

type optionalPathArgs struct {
	Path string `json:"path,omitempty" jsonschema:"the folder, as a path or as the person said its name"`
}

type targetArgs struct {
	Target string `json:"target,omitempty" jsonschema:"a session's id, name or folder; leave it out for the active one"`
}

// about is the part of a result that says which session it is about.
type about struct {
	Reply
	Session string       `json:"session,omitempty"`
	Name    string       `json:"name,omitempty"`
	Dir     string       `json:"cwd,omitempty"`
	Status  event.Status `json:"status,omitempty"`
}

func describe(s event.Session, format string, args ...any) about {
	return about{Message: fmt.Sprintf(format, args...), Session: s.ID, Name: s.Name, Dir: s.Dir, Status: s.Status}
}

// some lists the first few of many things, for listening to.
func some(items []string, separator string) string {
	const spoken = 8
	if more := len(items) - spoken; more > 0 {
		items = append(items[:spoken:spoken], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(items, separator)
}

type startResult struct {
	about
	// Attach is the command that shows the session in a terminal.
	Attach string `json:"attach,omitempty"`
}

type move struct {
	Session string `json:"session"`
	Dir     string `json:"dir"`
}

type sessionTools struct {
	*session.Manager
	confirmMove card.Confirmation[move]
}

// Sessions are the tools that start, move and list sessions.
func Sessions(m *session.Manager) []Tool {
	t := sessionTools{Manager: m}
	t.confirmMove = card.NewConfirmation(m.Cards, "relaunch", func(ctx context.Context, to move, _ card.Person) (string, error) {
		result, err := announce(m.Relaunch(ctx, to.Session, to.Dir, true))
		return result.Message, err
	})
	return []Tool{
		New("start_claude_session", Changes, t.inFolder(t.start)),
		New("set_working_dir", Changes, t.inFolder(t.moveActive)),
		New("new_session", Changes, t.inFolder(t.startAnother)),
		New("make_dir", Changes, t.makeDir),
		New("list_dirs", Reads, t.listDirs),
		New("list_sessions", Reads, t.list),
		New("switch_session", Changes, t.switchTo),
		New("list_conversations", Reads, t.listConversations),
		New("resume_conversation", Changes, t.resume),
	}
}

func (t sessionTools) finder() folder.Finder {
	active, _ := t.Find("")
	return folder.Finder{Home: t.Config.UserHome, Current: active.Dir, Recent: t.recent()}
}

// recent lists Voxa's own recent projects, and then Claude's.
func (t sessionTools) recent() []string {
	dirs := t.RecentFolders()
	conversations, _ := transcript.Conversations(t.Config.ClaudeDir(), "", 20) // only a preference
	for _, c := range conversations {
		if !slices.Contains(dirs, c.Dir) {
			dirs = append(dirs, c.Dir)
		}
	}
	return slices.DeleteFunc(append([]string{}, dirs...), func(dir string) bool {
		_, err := os.Stat(dir)
		return err != nil
	})
}

func (t sessionTools) resolve(spoken string) (string, error) {
	finder := folder.Finder{Home: t.Config.UserHome}
	if !filepath.IsAbs(spoken) {
		finder = t.finder()
	}
	dir, err := finder.Resolve(spoken)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func (t sessionTools) inFolder(run func(context.Context, string) (startResult, error)) func(context.Context, Caller, pathArgs) (startResult, error) {
	return func(ctx context.Context, _ Caller, args pathArgs) (startResult, error) {
		dir, err := t.resolve(args.Path)
		if err != nil {
			return startResult{}, err
		}
		return run(ctx, dir)
	}
}

func announce(s session.Started, err error) (startResult, error) {
	result := startResult{about: describe(s.Session, "Claude is ready in %s.", s.Name), Attach: hook.ShellWords(s.Watch)}
	if s.Card != nil {
		result.Card, result.Message = s.Card.ID, fmt.Sprintf("Claude has started in %s, and asks: %s", s.Name, phrase.Ended(s.Card.Title))
	} else if s.Unready {
		result.Message = fmt.Sprintf("Claude has started in %s, but is not ready; %s.", s.Name, session.SetupCure)
	}
	if s.WindowError != nil {
		result.Message += fmt.Sprintf(" No window opened: %v.", s.WindowError)
	}
	if !s.Window && s.Watch != nil {
		result.Message += " To watch it, run `voxa attach`."
	}
	return result, err
}

func (t sessionTools) startAnother(ctx context.Context, dir string) (startResult, error) {
	return announce(t.Start(ctx, dir, ""))
}

// start relaunches the session that Voxa runs in the folder, the active one first, or else starts one.
func (t sessionTools) start(ctx context.Context, dir string) (startResult, error) {
	var there event.Session
	for _, s := range t.List() {
		if s.Dir == dir && s.Kind != event.Attached && (there.ID == "" || s.Active) {
			there = s
		}
	}
	if there.ID == "" {
		return t.startAnother(ctx, dir)
	}
	return t.relaunch(ctx, there, dir)
}

func (t sessionTools) moveActive(ctx context.Context, dir string) (startResult, error) {
	switch active, err := t.Find(""); {
	case err == nil && active.Dir == dir:
		return startResult{about: describe(active, "Claude is already in %s.", active.Name), Attach: hook.ShellWords(active.Watch)}, nil
	case err != nil || active.Kind == event.Attached: // the person's own terminal stays as it is
		return t.startAnother(ctx, dir)
	default:
		return t.relaunch(ctx, active, dir)
	}
}

func (t sessionTools) relaunch(ctx context.Context, s event.Session, dir string) (startResult, error) {
	result, err := announce(t.Relaunch(ctx, s.ID, dir, false))
	if !errors.Is(err, session.ErrBusy) {
		return result, err
	}
	question := event.Card{
		Session: s.ID, Name: s.Name, Dir: s.Dir, Kind: event.CardConfirm, Title: fmt.Sprintf("%s is still working. Restart it?", s.Name),
		Detail: "Its current task is stopped, and the conversation is kept.", Options: card.YesNo("Restart", "Keep working"),
	}
	if dir != s.Dir {
		question.Title = fmt.Sprintf("%s is still working. Move it to %s?", s.Name, filepath.Base(dir))
		question.Detail = fmt.Sprintf("Its current task and queue are dropped, and a new conversation starts in %s.", t.Config.Abbreviate(dir))
		question.Options = card.YesNo("Move", "Keep working")
	}
	raised, err := t.confirmMove.Ask(question, move{Session: s.ID, Dir: dir})
	result = startResult{about: describe(s, "%s", raised.Title)}
	result.Card = raised.ID
	return result, err
}

func (t sessionTools) makeDir(ctx context.Context, _ Caller, args pathArgs) (startResult, error) {
	dir, err := t.finder().Target(args.Path)
	if err != nil {
		return startResult{}, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return startResult{}, fmt.Errorf("cannot make the folder (%w); choose another place", err)
	}
	result, err := t.startAnother(ctx, dir)
	result.Message = fmt.Sprintf("Made %s. %s", t.Config.Abbreviate(dir), result.Message)
	return result, err
}

type dirsResult struct {
	Reply
	folder.Listing
	Recent []string `json:"recent"`
}

func (t sessionTools) listDirs(_ context.Context, _ Caller, args optionalPathArgs) (dirsResult, error) {
	finder := t.finder()
	dir, err := cmp.Or(finder.Current, finder.Home), error(nil)
	if strings.TrimSpace(args.Path) != "" {
		dir, err = finder.Resolve(args.Path)
	}
	if err != nil {
		return dirsResult{}, err
	}
	listing, err := folder.List(dir)
	message := fmt.Sprintf("%s has %s: %s.", t.Config.Abbreviate(dir), phrase.Count(len(listing.Dirs)+listing.More, "folder"), some(listing.Dirs, ", "))
	if len(listing.Dirs) == 0 {
		message = t.Config.Abbreviate(dir) + " has no folders."
	}
	return dirsResult{Message: message, Listing: listing, Recent: finder.Recent}, err
}

type sessionsResult struct {
	Reply
	Sessions []event.Session `json:"sessions"`
}

func (t sessionTools) list(context.Context, Caller, none) (sessionsResult, error) {
	result := sessionsResult{Message: "No session is running.", Sessions: t.List()}
	var lines []string
	for _, s := range result.Sessions {
		if s.Active && len(result.Sessions) > 1 {
			s.Name += ", the active one,"
		}
		lines = append(lines, fmt.Sprintf("%s is %s", s.Name, s.Status))
	}
	if len(lines) > 0 {
		result.Message = fmt.Sprintf("%s: %s.", phrase.Count(len(lines), "session"), some(lines, "; "))
	}
	return result, nil
}

type switchArgs struct {
	Target string `json:"target" jsonschema:"the session's id, name or folder"`
}

func (t sessionTools) switchTo(_ context.Context, _ Caller, args switchArgs) (about, error) {
	s, err := t.Switch(args.Target)
	return describe(s, "Switched to %s, which is %s.", s.Name, s.Status), err
}
