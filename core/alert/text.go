package alert

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"voxa/core/event"
	"voxa/core/secret"
)

// Lengths in characters. At six bytes of JSON each at worst, they fit a push's 3,993 bytes.
const (
	maxName = 60
	maxBody = 300
	// maxSource is how much of a long text is looked at.
	maxSource = 8 << 10
)

func cardAlert(c event.Card) Alert {
	a := Alert{ID: c.ID, Session: c.Session, Dir: c.Dir, Card: &c, name: c.Name, at: c.At}
	a.Title = title(c.Name, "needs your approval")
	if c.Kind == event.CardQuestion {
		a.Title = title(c.Name, "has a question")
	}
	body := oneLine(clean(c.Title))
	if c.Danger != "" && !strings.Contains(c.Title, c.Danger) {
		body += "\n" + oneLine(clean(c.Danger))
	}
	switch c.Format {
	case event.FormatDiff: // unreadable in a few lines; the title names the file
	case event.FormatMarkdown:
		body += "\n" + plain(c.Detail)
	default:
		body += "\n" + clean(c.Detail)
	}
	body = strings.TrimSpace(body)
	a.Body = clip(body, maxBody)

	// Nobody should approve a command of which they saw only a part.
	whole := c.Format != event.FormatCommand || strings.HasSuffix(a.Body, strings.TrimSpace(c.Detail))
	simple := c.Kind == event.CardPermission || c.Kind == event.CardGit || c.Kind == event.CardConfirm
	a.Actions = simple && whole && c.Danger == ""
	return a
}

func resultAlert(r event.Result) Alert {
	a := Alert{ID: r.ID, Session: r.Session, Dir: r.Dir, Failed: r.Failed, name: r.Name, at: r.At}
	a.Title, a.Body = title(r.Name, "finished"), clip(plain(r.Text), maxBody)
	if r.Failed {
		a.Title = title(r.Name, "failed")
	}
	return a
}

func title(name, what string) string {
	return clip(cmp.Or(oneLine(clean(name)), "Voxa"), maxName) + " " + what
}

// clean drops escapes, control characters and direction overrides, then masks secrets.
func clean(s string) string {
	s = ansi.Strip(strings.ToValidUTF8(s[:min(len(s), maxSource)], ""))
	return secret.Mask(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, s))
}

// plain is Markdown's words on one line. It cleans again, since markup can hide a secret's name or spell a control character.
func plain(markdown string) string {
	source := []byte(clean(markdown))
	var out strings.Builder
	_ = ast.Walk(parser.New().Parse(source), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if _, isBlock := n.(ast.BlockNode); isBlock {
			out.WriteByte('\n')
		}
		if entering {
			out.WriteString(words(n, source))
		}
		return ast.WalkContinue, nil
	})
	return oneLine(clean(out.String()))
}

func words(n ast.Node, source []byte) string {
	switch n := n.(type) {
	case *ast.Text:
		if n.SoftLineBreak() || n.HardLineBreak() {
			return n.Value.Value(source) + "\n"
		}
		return n.Value.Value(source)
	case *ast.CodeSpan:
		return n.Value.Value(source)
	case *ast.AutoLink:
		return n.Label.Value(source)
	case *ast.RawHTML:
		return n.Value.Value(source)
	case *ast.CodeBlock:
		return n.Value.Str(source)
	case *ast.HTMLBlock:
		return n.Value.Str(source)
	}
	return ""
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func clip(s string, most int) string {
	if letters := []rune(s); len(letters) > most {
		return strings.TrimSpace(string(letters[:most-1])) + "…"
	}
	return s
}
