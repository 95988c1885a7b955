// Package screen knows what a terminal would show. The emulator is slow, so output waits
// in a backlog until someone looks, and ordinary lines that have scrolled away never reach it.
package screen

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"charm.land/cvt"

	"voxa/core/job/escape"
)

const (
	maxBacklog    = 64 << 10
	emulatorBytes = 5 << 20
	// keptScreens is how much ordinary output is drawn: enough for programs that move up and redraw.
	keptScreens = 4
)

// Private modes, by their numbers.
const (
	modeCursorKeys = 1
	modeAltScreen  = 1049
)

// inputModes are the private modes that change what a terminal sends: cursor keys, mouse, focus and paste.
var inputModes = []int{modeCursorKeys, 1000, 1002, 1003, 1004, 1006, 2004}

// Screen is not safe for concurrent use.
type Screen struct {
	cols, rows int
	exact      bool
	emulator   *cvt.Emulator
	// backlog is not drawn yet, and needed marks that none of it may be skipped.
	backlog    []byte
	needed     bool
	unfinished []byte
	modes      map[int]bool
}

// New makes a blank screen. An exact one never skips output.
func New(cols, rows int, exact bool) *Screen {
	return &Screen{cols: cols, rows: rows, exact: exact, modes: map[int]bool{}}
}

// Write takes output, split anywhere, and returns a terminal's answers to the questions in it.
func (s *Screen) Write(p []byte) (answers []byte) {
	if len(s.unfinished) > 0 {
		p, s.unfinished = append(s.unfinished, p...), nil
	}
	for len(p) > 0 {
		text := bytes.IndexByte(p, escape.Esc)
		if text < 0 {
			s.backlog = append(s.backlog, p...)
			break
		}
		s.backlog, p = append(s.backlog, p[:text]...), p[text:]
		size := escape.Length(p)
		if size == 0 {
			s.unfinished = bytes.Clone(escape.Shorten(p))
			break
		}
		if params, command := escape.Control(p[:size]); !escape.IsString(p[:size]) && !endless(params, command) {
			s.backlog = append(s.backlog, p[:size]...)
			answers = append(answers, s.notice(params, command)...)
		}
		p = p[size:]
	}
	if len(s.backlog) > maxBacklog {
		if s.exact || s.needed {
			s.Draw()
		} else {
			s.skip()
		}
	}
	return answers
}

// endless reports an edit repeated so often that the emulator would be at it for minutes.
func endless(params []byte, command byte) bool {
	return len(params) > len("9999") && strings.IndexByte("mhlABCDHf", command) < 0 && escape.Number(params) > 9999
}

// notice follows modes, and answers the questions that programs wait on.
func (s *Screen) notice(params []byte, command byte) (answer string) {
	switch {
	case (command == 'h' || command == 'l') && bytes.HasPrefix(params, []byte("?")):
		for param := range bytes.SplitSeq(params[1:], []byte(";")) {
			switch mode := escape.Number(param); {
			case mode == 47 || mode == 1047 || mode == modeAltScreen:
				s.modes[modeAltScreen], s.needed = command == 'h', true
			case slices.Contains(inputModes, mode):
				s.modes[mode] = command == 'h'
			}
		}
	case command == 'c' && (len(params) == 0 || string(params) == "0"):
		return "\x1b[?62;22c" // a VT220 with colour
	case command == 'n' && string(params) == "5":
		return "\x1b[0n"
	case command == 'n' && string(params) == "6":
		col, row := s.Cursor()
		return fmt.Sprintf("\x1b[%d;%dR", row+1, col+1)
	}
	return ""
}

// skip forgets the ordinary output that has scrolled away.
func (s *Screen) skip() {
	least := max(0, len(s.backlog)-maxBacklog/2)
	recent := s.backlog[least:]
	start := len(recent)
	for lines := 0; lines < keptScreens*s.rows && start > 0; lines++ {
		start = max(0, bytes.LastIndexByte(recent[:start], '\n'))
	}
	if least+start > 0 {
		s.backlog = slices.Replace(s.backlog, 0, least+start, '\r')
	}
}

// Draw brings the emulator up to date.
func (s *Screen) Draw() {
	if s.emulator == nil {
		s.reset()
	}
	if !s.exact && !s.needed {
		s.skip()
	}
	s.guarded(func() { _, _ = s.emulator.Write(s.backlog) })
	s.backlog, s.needed = s.backlog[:0], s.FullScreen()
}

func (s *Screen) reset() {
	s.emulator = cvt.NewEmulator(s.cols, s.rows)
	s.emulator.SetScrollbackSize(1)
	// Its answers would come late, and block with nobody reading them.
	_ = s.emulator.InputPipe().(io.Closer).Close()
}

// guarded survives the emulator's panics, such as at margins beyond the screen, at the cost of what was drawn.
func (s *Screen) guarded(use func()) {
	defer func() {
		if recover() != nil {
			s.reset()
		}
	}()
	use()
}

// Resize changes the size from this point of the output on.
func (s *Screen) Resize(cols, rows int) {
	s.Draw()
	s.cols, s.rows = cols, rows
	s.guarded(func() {
		// The emulator would cut off the last rows, where a terminal scrolls.
		if over := s.emulator.CursorPosition().Y + 1 - rows; over > 0 && !s.FullScreen() {
			_, _ = fmt.Fprintf(s.emulator, "\x1b[%dS", over)
		}
		s.emulator.Resize(cols, rows)
	})
}

// Footprint is about how many bytes the screen holds.
func (s *Screen) Footprint() int {
	if s.emulator != nil {
		return cap(s.backlog) + emulatorBytes
	}
	return cap(s.backlog)
}

// Size is in columns and rows.
func (s *Screen) Size() (cols, rows int) { return s.cols, s.rows }

// FullScreen reports whether a program has taken the whole screen, as editors and pagers do.
func (s *Screen) FullScreen() bool { return s.modes[modeAltScreen] }

// Cursor counts from 0.
func (s *Screen) Cursor() (col, row int) {
	s.Draw()
	at := s.emulator.CursorPosition()
	return at.X, at.Y
}

// Text is the visible rows, with or without their colours.
func (s *Screen) Text(colours bool) string {
	if s.Draw(); colours {
		return s.emulator.Render()
	}
	return s.emulator.String()
}

// Repaint is output that makes a real terminal of the same size show this screen and send what its program expects.
func (s *Screen) Repaint() []byte {
	paint := []byte("\x1b[0m\x1b[r")
	for _, mode := range slices.Sorted(maps.Keys(s.modes)) {
		if s.modes[mode] {
			paint = fmt.Appendf(paint, "\x1b[?%dh", mode)
		}
	}
	paint = append(paint, "\x1b[2J"...)
	for row, line := range strings.Split(s.Text(true), "\n") {
		paint = fmt.Appendf(paint, "\x1b[%dH%s", row+1, line)
	}
	col, row := s.Cursor()
	cursor := 'h'
	if s.emulator.CursorHidden() {
		cursor = 'l'
	}
	return append(fmt.Appendf(paint, "\x1b[%d;%dH\x1b[?25%c", row+1, col+1, cursor), s.unfinished...)
}

// Restore is output that undoes whatever a program did to a real terminal.
func Restore() string {
	undo := []byte("\x1b[?2026l\x1b[<u\x1b[>4m\x1b[?2031l") // batched drawing, extended keys of two kinds, theme reports
	for _, mode := range inputModes {
		undo = fmt.Appendf(undo, "\x1b[?%dl", mode)
	}
	// Leaving the alternate screen restores a saved cursor, even for a program that never entered it.
	return string(undo) + "\x1b7\x1b[?1049l\x1b[0m\x1b[?25h"
}
