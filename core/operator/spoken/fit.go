// Package spoken makes text fit for listening, and compares what was said with what was heard.
package spoken

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	table "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"

	"voxa/core/phrase"
)

const (
	// maxSource is how many bytes are parsed: far more than anyone listens to.
	maxSource = 8 << 10
	// longestCode and longestCommand are how many letters of inline code, and of a command to approve, are read out.
	longestCode    = 40
	longestCommand = 300

	codeOnScreen = "The code is on the screen."
	moreOnScreen = "There is more on the screen."
)

var markdown = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewTaskListItemParser()))
})

// Fit turns Markdown into plain sentences of about this many letters, with no code, links or long paths.
// A closing question is kept however long the text is.
func Fit(source string, letters int) string {
	source = strings.TrimSpace(source)
	words, whole := readMarkdown(source, letters)
	if !whole {
		lastLine := Tail(source[strings.LastIndexByte(source, '\n')+1:], letters)
		closing, _ := readMarkdown(lastLine, letters)
		return abridge(words, closing, letters)
	}
	return cut(words, letters)
}

// readMarkdown stops once it has this many letters.
func readMarkdown(source string, letters int) (words string, whole bool) {
	whole = len(source) <= maxSource
	data := []byte(ansi.Strip(strings.ToValidUTF8(source[:min(len(source), maxSource)], "")))
	var blocks []string
	_ = ast.Walk(markdown().Parse(data), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		if letters < 0 {
			whole = false
			return ast.WalkStop, nil
		}
		words, leaf := block(node, data)
		if !leaf {
			return ast.WalkContinue, nil
		}
		if words = phrase.Ended(plain(words)); words != "" && (words != codeOnScreen || !slices.Contains(blocks, words)) {
			blocks, letters = append(blocks, words), letters-utf8.RuneCountInString(words)
		}
		return ast.WalkSkipChildren, nil
	})
	return strings.Join(blocks, " "), whole
}

// block returns the words of a node, and whether those stand for its children too.
func block(node ast.Node, data []byte) (words string, whole bool) {
	switch node := node.(type) {
	case *ast.CodeBlock:
		return codeOnScreen, true
	case *ast.HTMLBlock:
		return patterns().tag.ReplaceAllString(node.Value.Str(data), " "), true
	case *table.Table:
		rows := 0
		if body, is := node.LastChild().(*table.TableBody); is {
			rows = body.ChildCount()
		}
		return fmt.Sprintf("A table with %s is on the screen.", phrase.Count(rows, "row")), true
	case *ast.Paragraph, *ast.Heading:
		if list, is := node.Parent().Parent().(*ast.List); is && list.IsOrdered() && node.PreviousSibling() == nil {
			number := list.Start
			for item := node.Parent().PreviousSibling(); item != nil; item = item.PreviousSibling() {
				number++
			}
			words = fmt.Sprintf("%d: ", number)
		}
		return words + inline(node, data), true
	}
	return "", false
}

func inline(parent ast.Node, data []byte) string {
	var words strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			words.WriteString(node.Value.Value(data))
			if node.SoftLineBreak() || node.HardLineBreak() {
				words.WriteByte(' ')
			}
		case *ast.AutoLink:
			words.WriteString(node.Label.Value(data))
		case *ast.CodeSpan:
			code := strings.TrimSuffix(plain(node.Value.Value(data)), "()")
			if utf8.RuneCountInString(code) > longestCode || strings.ContainsAny(code, "{};|") {
				code = "some code"
			}
			words.WriteString(code)
		default:
			words.WriteString(inline(node, data))
		}
	}
	return words.String()
}

type patternSet struct{ tag, link, path, digest, id *regexp.Regexp }

var patterns = sync.OnceValue(func() patternSet {
	return patternSet{
		tag:  regexp.MustCompile(`<[^>]*>`),
		link: regexp.MustCompile(`\bhttps?://(?:[^\s/@]*@)?(?:www\.)?([\w.-]*\w(?::\d+)?)(?:[/?#]\S*[^\s.,;:!?)]|/)?`),
		// A path has a root, or a file name at its end, or three slashes; "and/or" and dates have none of these.
		path: regexp.MustCompile(`(^|[\s("'])(?:(?:~|\.\.?)?(?:/[\pL\d_.@+-]+)+/|(?:[\pL\d_.@+-]+/){3,})([\pL\d_.@+-]*[\pL\d])/?(?::\d+)*` +
			`|(^|[\s("'])(?:[\pL\d_.@+-]+/)+([\pL\d_.@+-]*\.\pL\w*)(?::\d+)*`),
		digest: regexp.MustCompile(`\b([0-9a-f]{7})(?:[0-9a-f]{25,}|[0-9a-f](?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b`),
		id:     regexp.MustCompile(`^\([a-z]_[a-z2-7]{8}$`),
	}
})

// plain shortens links, paths and digests, and drops pictures and rules that have no sound.
func plain(text string) string {
	words := strings.FieldsFunc(marks().Replace(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r > '°' && unicode.In(r, unicode.So, unicode.Variation_Selector)
	})
	for i, word := range words {
		switch {
		case strings.Contains(word, "/"):
			if strings.Contains(word, "://") {
				word = patterns().link.ReplaceAllString(word, "a link to $1")
			}
			words[i] = patterns().path.ReplaceAllString(word, "$1$2$3$4")
		case len(word) >= 32:
			words[i] = patterns().digest.ReplaceAllString(word, "$1")
		case word[0] == '(' && patterns().id.MatchString(word):
			words[i] = "("
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "( ", "(")
}

var marks = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("→", " to ", "->", " to ", "~~", "", "**", "", "`", "")
})

func cut(words string, letters int) string {
	if utf8.RuneCountInString(words) <= letters {
		return words
	}
	return abridge(words, Tail(words, letters), letters)
}

// abridge keeps the first sentences of words and, if it is a question, the last sentence of ending.
func abridge(words, ending string, letters int) string {
	question := ""
	if last, _ := utf8.DecodeLastRuneInString(ending); strings.ContainsRune("?؟？", last) {
		ending = ending[lastSentenceEnd(ending[:len(ending)-utf8.RuneLen(last)]):]
		if utf8.RuneCountInString(ending) <= letters/2 {
			question = ending
		}
	}
	if runes, room := []rune(words), letters-utf8.RuneCountInString(question); len(runes) > room {
		words = string(runes[:room])
		if end := lastSentenceEnd(words); end > len(words)/3 {
			words = words[:end]
		} else if end = strings.LastIndexByte(words, ' '); end > len(words)/2 {
			words = words[:end]
		}
	}
	return strings.TrimSpace(phrase.Ended(strings.TrimSpace(words)) + " " + moreOnScreen + " " + question)
}

func lastSentenceEnd(words string) (end int) {
	for _, mark := range []string{". ", "! ", "? ", "؟ ", "。", "！", "？"} {
		if i := strings.LastIndex(words, mark); i >= 0 {
			end = max(end, i+len(mark))
		}
	}
	return end
}

// Literal reads plain text that someone is to approve, so its paths and code stay as they are.
func Literal(source string, letters int) string {
	var lines []string
	for line := range strings.Lines(ansi.Strip(Shorten(source, maxSource))) {
		if line = phrase.Ended(strings.Join(strings.Fields(line), " ")); line != "" {
			lines = append(lines, line)
		}
	}
	return cut(strings.Join(lines, " "), letters)
}

// Command reads a shell command for someone who is to approve it: paths stay whole, and a cut is announced.
func Command(command string) string {
	words := strings.NewReplacer("\\\n", " ", "&&", ", then ", "||", ", or else ", "|", ", piped to ", "\n", ", then ").Replace(strings.TrimSpace(command))
	words = strings.ReplaceAll(strings.Join(strings.Fields(words), " "), " ,", ",")
	if runes := []rune(words); len(runes) > longestCommand {
		return "The command is too long to read out; look at the screen. It begins: " + phrase.Ended(string(runes[:longestCommand/3]))
	}
	return "The command is: " + phrase.Ended(words)
}

// Tail returns the last bytes of a text, in whole letters.
func Tail(s string, bytes int) string {
	if len(s) <= bytes {
		return s
	}
	return strings.ToValidUTF8(s[len(s)-bytes:], "")
}

// Shorten drops the middle of a text that is over this many bytes.
func Shorten(s string, bytes int) string {
	if len(s) <= bytes {
		return s
	}
	return strings.ToValidUTF8(s[:bytes/2], "") + "\n\n…\n\n" + Tail(s, bytes/2)
}
