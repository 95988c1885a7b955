package phone

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

// unsafePart returns the first tag or attribute that could run, fetch or restyle anything.
func unsafePart(rendered string) string {
	tags := strings.Fields("p br hr a em strong del code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td input")
	attributes := strings.Fields("href target rel align start checked disabled type class")
	for tokens := html.NewTokenizer(strings.NewReader(rendered)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type != html.TextToken && !slices.Contains(tags, token.Data) {
			return token.String()
		}
		for _, a := range token.Attr {
			address := strings.ToLower(a.Val)
			if !slices.Contains(attributes, a.Key) || a.Key == "href" && !strings.HasPrefix(address, "http://") && !strings.HasPrefix(address, "https://") ||
				a.Key == "class" && a.Val != "verbatim" {
				return token.String()
			}
		}
	}
	return ""
}

func TestMarkdownLosesNoWord(t *testing.T) {
	for text, want := range map[string]string{
		"Use Vec<String> and <div>":          "Use Vec&lt;String&gt; and &lt;div&gt;",
		"<!-- hidden -->\n\n<script>\nx":     "&lt;!-- hidden --&gt;",
		"[the cart](src/cart.js)":            "the cart (src/cart.js)",
		"![chart](https://example.com/a)":    "![chart](https://example.com/a)",
		"<javascript:alert(1)>":              "javascript:alert(1)",
		"[1]: see the cart\n\n[note]: fixed": "[note]: fixed",
		"see https://example.com/?a=1&b":     `<a href="https://example.com/?a=1&amp;b" target="_blank" rel="noopener noreferrer">`,
		strings.Repeat("> ", 5000):           `<p class="verbatim">&gt; &gt;`,
		strings.Repeat("|a", 99) + "\n" + strings.Repeat("|-", 99) + strings.Repeat("\na", 9999): `<p class="verbatim">|a`,
		"one\ntwo":                                                "one<br>",
		"```sh\nrm <b>\n```":                                      "rm &lt;b&gt;",
		strings.Repeat("_a*", maxSpans):                           `<p class="verbatim">`,
		strings.Repeat("[a](", 2*maxSpans):                        `<p class="verbatim">`,
		strings.Repeat("1. ", 2*maxMarks):                         `<p class="verbatim">`,
		"- **a_b** " + strings.Repeat("A sentence. ", 2*maxMarks): "<strong>a_b</strong>",
		strings.Repeat("<b>", maxMarkdown):                        `<p class="verbatim">&lt;b&gt;`,
	} {
		if got := render(text); !strings.Contains(got, want) || unsafePart(got) != "" {
			t.Errorf("%.60q became %.200q", text, got)
		}
	}
}

var pieces = []string{
	"<", ">", "script", "<img src=x onerror=y>", "[", "]", "](", ")", "![", "javascript:x", "JAVA&#83;CRIPT:x", "data:text/html,x", "https://a.example/",
	"//a.example", `"`, "'", " ", "\t", "\n", "\n\n", "`", "```", "&#32;", "*", "|", "|-|", "- [x] ", "\\", "a@b.example", "www.a.example", "[r]: ", "[r]", "card",
}

func TestMarkdownIsAlwaysInert(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "pieces"), "")
		if part := unsafePart(render(text)); part != "" {
			t.Fatalf("%q gave %s", text, part)
		}
	})
}

func FuzzMarkdown(f *testing.F) {
	f.Add(strings.Join(pieces, ""))
	f.Add("```a&#32;card\nx\n```")
	f.Add("```a\tcard\nx\n```")
	f.Fuzz(func(t *testing.T, text string) {
		if part := unsafePart(render(text)); part != "" {
			t.Fatalf("%q gave %s", text, part)
		}
	})
}
