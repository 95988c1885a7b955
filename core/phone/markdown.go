package phone

import (
	"bytes"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"voxa/core/event"
)

// Text past any of these is shown as it is, since some inputs take quadratic time and space.
const (
	maxMarkdown = 64 << 10
	// maxMarks counts a line's columns and levels of nesting, and maxCells that times the lines.
	maxMarks = 200
	maxCells = 50_000
	// maxSpans counts what could open emphasis or a link's address.
	maxSpans = 5000
)

var markdown = sync.OnceValue(func() goldmark.Markdown {
	// With no parser for raw HTML, tags are ordinary text: shown and escaped, not dropped.
	// There are no link definitions either, which would swallow a line such as "[note]: fixed".
	without := func(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
		)),
		goldmark.WithExtensions(
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.Strikethrough, extension.TaskList, extension.Linkify,
		),
		goldmark.WithRendererOptions(markup.WithHardWraps(), renderer.WithNodeRenderers(util.Prioritized(inertRenderer{}, 0))),
	)
})

// render turns Claude's Markdown into HTML that is safe to put in the page and that fetches nothing.
func render(text string) string {
	var out bytes.Buffer
	if tooIntricate(text) || markdown().Convert([]byte(text), &out) != nil {
		return `<p class="verbatim">` + html.EscapeString(text) + "</p>"
	}
	return out.String()
}

func tooIntricate(text string) bool {
	marks, lines := 0, 0
	for line := range strings.Lines(text) {
		bullets := strings.TrimSuffix(line, strings.TrimLeft(line, "0123456789.)-+*> \t"))
		marks, lines = max(marks, occurrences(line, "|", ">")+occurrences(bullets, ". ", ") ", "- ", "+ ", "* ")), lines+1
	}
	return len(text) > maxMarkdown || marks > maxMarks || marks*lines > maxCells || occurrences(text, "_", "*", "](") > maxSpans
}

func occurrences(text string, marks ...string) (n int) {
	for _, mark := range marks {
		n += strings.Count(text, mark)
	}
	return n
}

// inertRenderer makes links of web addresses only. Other links, and all images, stay text.
type inertRenderer struct{}

func (inertRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	// The usual renderer copies a fence's language into a class, where it could borrow the look of a card.
	r.Register(ast.KindFencedCodeBlock, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			_, _ = w.WriteString("<pre><code>" + html.EscapeString(string(n.Lines().Value(source))) + "</code></pre>")
		}
		return ast.WalkContinue, nil
	})
	r.Register(ast.KindLink, func(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch address := string(n.(*ast.Link).Destination); {
		case isWeb(address) && entering:
			_, _ = w.WriteString(anchor(address))
		case isWeb(address):
			_, _ = w.WriteString("</a>")
		case !entering:
			_, _ = w.WriteString(" (" + html.EscapeString(address) + ")")
		}
		return ast.WalkContinue, nil
	})
	r.Register(ast.KindImage, func(w util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			_, _ = w.WriteString("![")
		} else {
			_, _ = w.WriteString("](" + html.EscapeString(string(n.(*ast.Image).Destination)) + ")")
		}
		return ast.WalkContinue, nil
	})
	r.Register(ast.KindAutoLink, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
		link := n.(*ast.AutoLink)
		text := html.EscapeString(string(link.Label(source)))
		if address := string(link.URL(source)); isWeb(address) {
			text = anchor(address) + text + "</a>"
		}
		if entering {
			_, _ = w.WriteString(text)
		}
		return ast.WalkContinue, nil
	})
}

func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http")
}

func anchor(address string) string {
	return `<a href="` + html.EscapeString(address) + `" target="_blank" rel="noopener noreferrer">`
}

// eventHTML renders the Markdown in an event, for Down.HTML.
func eventHTML(e event.Event) map[string]string {
	rendered := map[string]string{}
	var shown event.State
	shown.Apply(e)
	for _, result := range shown.Results {
		rendered[result.ID] = render(result.Text)
	}
	for _, c := range shown.Cards {
		if c.Format == event.FormatMarkdown {
			rendered[c.ID] = render(c.Detail)
		}
	}
	return rendered
}

// historyHTML renders Claude's messages in the result of read_session, for Down.HTML.
func historyHTML(result json.RawMessage) map[string]string {
	var history struct {
		Messages []struct{ Role, Text string }
	}
	rendered := map[string]string{}
	_ = json.Unmarshal(result, &history) // other tools have no messages
	for i, message := range history.Messages {
		if strings.EqualFold(message.Role, "assistant") {
			rendered[strconv.Itoa(i)] = render(message.Text)
		}
	}
	return rendered
}
