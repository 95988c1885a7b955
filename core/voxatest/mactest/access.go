package mactest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"voxa/core/mac"
)

type access struct{ *Mac }

// keyBytes is what a terminal sends for a key, by the codes of a US keyboard.
func keyBytes(key mac.Keystroke) string {
	if key.Control {
		return map[uint16]string{1: "\x13", 32: "\x15", 38: "\n", 40: "\x0b"}[key.Code]
	}
	if key.Code == 0 { // control characters are not text
		return strings.Join(strings.FieldsFunc(key.Text, unicode.IsControl), "")
	}
	return map[uint16]string{36: "\r", 53: "\x1b", 125: "\x1b[B", 126: "\x1b[A"}[key.Code]
}

func (m access) Trusted(ask bool) bool {
	return m.switchedInSettings("accessibility", m.Now().Trusted, ask)
}

// look copies an app, as it is now.
func (m access) look(pid int) (app App, err error) {
	found := m.find(func(a *App) bool { return a.PID == pid })
	m.Set(func(s *State) {
		if found == nil || !s.Trusted || s.Locked {
			err = errors.New("Accessibility error -25204")
		} else {
			app = *found
		}
	})
	return app, err
}

func (m access) Focus(pid int) (mac.Focus, error) {
	app, err := m.look(pid)
	switch {
	case err != nil:
		return mac.Focus{}, err
	case app.Name == "Voxa" && m.field() != nil:
		return mac.Focus{Role: "AXTextField"}, nil
	case app.Selected == nil || app.Product == Code && !app.exposed:
		return mac.Focus{}, errors.New("Accessibility error -25212")
	}
	number := slices.Index(app.tabs, app.Selected) + 1
	focus := mac.Focus{Element: uint64(number), Role: "AXTextArea", Window: app.Selected.Title()}
	if app.Product == Code {
		focus.Role, focus.Label, focus.Window = "AXTextField", fmt.Sprintf("Terminal %d, bash", number), app.Window
	} else if app.Unreadable {
		focus.Element, focus.Role = 1, "AXGroup"
	}
	if app.Elsewhere != nil {
		focus.Element, focus.Role, focus.Label = app.Elsewhere.Element, app.Elsewhere.Role, app.Elsewhere.Label
	}
	return focus, nil
}

func (m access) Text(pid int) (string, error) {
	app, err := m.look(pid)
	if field := m.field(); err == nil && app.Name == "Voxa" && field != nil {
		return field.typed(""), nil
	}
	if err != nil || app.Unreadable || app.Selected == nil || app.Elsewhere != nil {
		return "", err
	}
	return app.Selected.withScrollback(), nil
}

func (m access) Expose(pid int) error {
	app := m.find(func(a *App) bool { return a.PID == pid && a.Product == Code })
	if app == nil {
		return errors.New("Accessibility error -25205")
	}
	m.Set(func(*State) { app.exposed = true })
	return nil
}

func (m access) Activate(pid int) error {
	_, err := m.look(pid)
	if app := m.find(func(a *App) bool { return a.PID == pid }); err == nil {
		m.Set(func(s *State) { s.Front = app })
	}
	return err
}

// Post reports nothing about delivery, like the real call.
func (m access) Post(pid int, key mac.Keystroke) error {
	if len(utf16.Encode([]rune(key.Text))) > 20 {
		m.t.Errorf("macOS would have cut %q short", key.Text)
	}
	app, err := m.look(pid)
	switch field := m.field(); {
	case err != nil, app.DropsKeys && m.Now().Front.PID != pid:
	case app.Name == "Voxa" && field != nil && keyBytes(key) == "\r":
		field.Press(field.Buttons[0], field.typed(""))
	case app.Name == "Voxa" && field != nil:
		field.typed(key.Text)
	case app.Elsewhere != nil || app.Selected == nil:
		m.t.Errorf("%+v went to something in %s that is no terminal", key, app.Name)
	default:
		app.Selected.Type(keyBytes(key))
		if app.AfterKey != nil {
			app.AfterKey()
		}
	}
	return nil
}
