package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"voxa/core/card"
	"voxa/core/claude"
	"voxa/core/event"
	"voxa/core/gate"
	"voxa/core/terminal"
)

// hookGrace is how long a prompt's hook gets to arrive, or to come back after a
// restart, before the prompt is read off the screen.
const hookGrace = 1500 * time.Millisecond

// openDialog is a dialog that no hook has reported, and its card.
type openDialog struct {
	*claude.Dialog
	card string
	// since is the registry's time for it, which tells it from a later twin.
	since time.Time
}

// watchScreen looks at the screen only while nothing else can tell: during a start,
// in a dialog that fires no hook, and in a turn of a Claude that has no registry.
func (s *session) watchScreen() {
	unlisted := !s.registered()
	if !unlisted && s.entry.Activity != claude.Waiting {
		s.closeDialog(answeredAtKeyboard)
	}
	needed := s.starting || s.dialog != nil || (len(s.prompts) == 0 && s.entry.Activity == claude.Waiting) ||
		(unlisted && (s.working || s.Current != nil || s.entry.Activity > claude.Idle || !s.hooked))
	if s.looking || !needed || s.term == nil {
		return
	}
	pause := 100 * time.Millisecond
	if waited := time.Since(s.entry.Since); s.dialog != nil || s.needsSetup() || (!s.starting && waited > hookGrace) {
		pause = min(max(waited/10, 300*time.Millisecond), 2*time.Second)
	}
	s.looking = true
	s.after(pause, func() {
		s.looking = false
		s.look()
	})
}

func (s *session) look() {
	registered := s.registered()
	if s.term == nil || len(s.prompts) > 0 || (registered && s.entry.Activity != claude.Waiting) {
		return
	}
	screen, err := claude.Keyboard{Terminal: s.term}.Look(s.m.ctx)
	if errors.Is(err, terminal.ErrUnreadable) && registered {
		s.reportUnreadable()
	}
	if err != nil {
		return
	}
	if !registered {
		s.believeScreen(screen)
	}
	s.stalled = screen.Dialog == nil && (screen.Setup || min(time.Since(s.trackedAt), time.Since(s.promptsEnded)) > startLimit)
	if d := s.dialog; d != nil && (!d.Same(screen.Dialog) || !d.since.Equal(s.entry.Since)) {
		s.closeDialog(answeredAtKeyboard)
	}
	hookMayCome := (s.entry.Prompt || (!registered && s.working)) && (s.hooked || s.restored || s.Kind == event.Managed) &&
		min(time.Since(s.entry.Since), time.Since(s.trackedAt), time.Since(s.promptsEnded)) < hookGrace
	if s.dialog == nil && screen.Dialog != nil && !hookMayCome {
		s.openDialog(screen.Dialog)
	}
}

func (s *session) reportUnreadable() {
	if !s.unreadAt.Equal(s.entry.Since) && time.Since(s.entry.Since) > hookGrace {
		s.unreadAt = s.entry.Since
		s.emit(event.Event{Type: event.TypeNotice, Text: fmt.Sprintf("Claude is waiting in %s on something that Voxa cannot read. Answer it at the keyboard, or say stop.", s.name())})
	}
}

// believeScreen stands in for the registry. A draft hides the sign of work, so hooks then know better.
func (s *session) believeScreen(screen claude.Screen) {
	entry := claude.Entry{Activity: screen.Activity(), Since: s.entry.Since, Read: time.Now()}
	if entry.Activity == claude.Unknown || (screen.Draft != "" && s.working && s.hooked) {
		return
	}
	if entry.Activity != s.entry.Activity {
		entry.Since = entry.Read
	}
	s.believe(entry)
}

func (s *session) openDialog(dialog *claude.Dialog) {
	c, choices := dialog.Card()
	if dialog.Command != "" {
		c.Kind = event.CardPermission
		c = claude.WithVerdict(c, gate.Command(dialog.Command, s.rules()))
	}
	open := &openDialog{Dialog: dialog, since: s.entry.Since}
	s.dialog = open
	open.card = s.m.Cards.Open(s.own(c), func(_ context.Context, answer card.Answer, _ card.Person) (string, error) {
		if len(answer.Options) == 0 {
			return "", errors.New("this dialog takes no free text from here; choose one of its options")
		}
		err := s.live(func() error { return s.choose(open, choices[answer.Options[0]]) })
		return describeAnswer(c, answer), err
	}).ID
}

func (s *session) choose(open *openDialog, option int) error {
	if s.dialog != open || (s.registered() && !s.entry.Since.Equal(open.since)) {
		return card.ErrStale
	}
	keyboard, err := s.keyboard(true)
	if err == nil {
		err = keyboard.Choose(s.m.ctx, open.Dialog, option)
	}
	if errors.Is(err, claude.ErrDialogGone) {
		err = card.ErrStale
	}
	if err == nil || errors.Is(err, card.ErrStale) {
		s.closeDialog(answeredAtKeyboard)
	}
	return err
}

func (s *session) closeDialog(why string) {
	if s.dialog != nil {
		s.m.Cards.Withdraw(s.dialog.card, why)
		s.dialog, s.promptsEnded = nil, time.Now()
	}
}
