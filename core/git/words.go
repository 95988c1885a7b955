package git

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"voxa/core/secret"
)

// nameSome joins the first few of total names into a phrase.
func nameSome(names []string, total int) string {
	const most = 5
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, visible(name))
	}
	if total > len(shown) {
		shown = append(shown, fmt.Sprint(total-len(shown), " more"))
	}
	if last := len(shown) - 1; last > 0 {
		return strings.Join(shown[:last], ", ") + " and " + shown[last]
	}
	return strings.Join(shown, "")
}

// visible quotes a name that could otherwise forge or hide lines of a card.
func visible(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}

func clip(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	return strings.ToValidUTF8(line[:limit], "") + "…"
}

// lastWords is the end of what git and its hooks printed, where the reason for a failure stands.
func lastWords(output string) string {
	const mostLines = 15
	var lines []string
	for line := range strings.Lines(secret.Mask(ansi.Strip(output))) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "hint:") {
			lines = append(lines, clip(line, 300))
		}
	}
	return cmp.Or(strings.Join(lines[max(0, len(lines)-mostLines):], "\n"), "(nothing was printed)")
}
