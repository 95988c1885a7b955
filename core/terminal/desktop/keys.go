package desktop

import (
	"fmt"

	"voxa/core/mac"
	"voxa/core/terminal"
)

// Newline breaks a line in Claude's input box without submitting it.
const Newline terminal.Key = "\n"

// Keystroke is the key on a Mac's keyboard that sends key. A letter's code holds for
// the US layout only, so a control key also carries the character that it sends.
func Keystroke(key terminal.Key) (mac.Keystroke, error) {
	stroke, known := map[terminal.Key]mac.Keystroke{
		terminal.Enter:  {Code: 36},
		terminal.Escape: {Code: 53},
		terminal.Down:   {Code: 125},
		terminal.Up:     {Code: 126},
		terminal.CtrlK:  {Code: 40, Text: string(key), Control: true},
		terminal.CtrlS:  {Code: 1, Text: string(key), Control: true},
		terminal.CtrlU:  {Code: 32, Text: string(key), Control: true},
		Newline:         {Code: 38, Text: string(key), Control: true},
	}[key]
	if !known {
		return stroke, fmt.Errorf("Voxa cannot press %q in this app; press it at the keyboard", key)
	}
	return stroke, nil
}
