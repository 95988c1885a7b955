package phone

import (
	"bytes"
	"encoding/json"
	"html"
	"io"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	markup "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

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

// With no parser for raw HTML, tags are ordinary text: shown and escaped, not dropped.
// There are no link definitions either, which would swallow a line such as "[note]: fixed".
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			parser.NewBlockquoteParser(), parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(inOrder(parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewEmphasisParser())...),
		parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser(), extension.NewLinkifyParser()),
	)
})

// inOrder ranks parsers in hundreds, the scale on which extensions place theirs.
func inOrder[Parser any](parsers ...Parser) (ranked []util.PrioritizedValue[Parser]) {
	for i, p := range parsers {
		ranked = append(ranked, util.Prioritized(p, 100*(i+1)))
	}
	return ranked
}

var markdownRenderer = sync.OnceValue(func() markup.Renderer {
	return markup.New(markup.WithHardWraps(), markup.WithExtensions(
		extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.NewStrikethroughHTMLRenderer(), extension.NewTaskListItemHTMLRenderer(), inertRenderer{},
	))
})

// render turns Claude's Markdown into HTML that is safe to put in the page and that fetches nothing.
func render(text string) string {
	var out bytes.Buffer
	if source := []byte(text); tooIntricate(text) || markdownRenderer().Render(&out, source, markdownParser().Parse(source)) != nil {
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

func (inertRenderer) RendererOptions(*markup.Config) []markup.Option {
	return []markup.Option{
		// The usual renderer copies a fence's language into a class, where it could borrow the look of a card.
		around(ast.KindCodeBlock, func(code *ast.CodeBlock, source []byte) (before, after string) {
			return "<pre><code>" + html.EscapeString(code.Value.Str(source)), "</code></pre>"
		}),
		around(ast.KindLink, func(link *ast.Link, source []byte) (before, after string) {
			address := link.Destination.Value(source)
			if isWeb(address) {
				return anchor(address), "</a>"
			}
			return "", " (" + html.EscapeString(address) + ")"
		}),
		around(ast.KindImage, func(image *ast.Image, source []byte) (before, after string) {
			return "![", "](" + html.EscapeString(image.Destination.Value(source)) + ")"
		}),
		around(ast.KindAutoLink, func(link *ast.AutoLink, source []byte) (before, after string) {
			label := html.EscapeString(link.Label.Value(source))
			if address := link.Destination.Value(source); isWeb(address) {
				return anchor(address) + label, "</a>"
			}
			return label, ""
		}),
	}
}

// around renders a kind of node as HTML before and after its children.
func around[Node ast.Node](kind ast.NodeKind, parts func(Node, []byte) (before, after string)) markup.Option {
	return markup.WithNodeRenderer(kind, markup.NodeRendererFunc(func(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
		part, after := parts(n.(Node), source)
		if !entering {
			part = after
		}
		_, err := io.WriteString(w, part)
		return ast.WalkContinue, err
	}))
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
