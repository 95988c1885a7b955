package gate

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

var errTooDeep = errors.New("is nested too deeply to check")

// parsers are reused, because making one costs more than parsing a short line.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// parse reads text as bash or else as zsh, the Mac's shell. It returns nil when it is neither.
func (j *judge) parse(text string) *syntax.File {
	if !j.withinLimits(text) {
		return nil
	}
	parser := parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	for _, dialect := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		syntax.Variant(dialect)(parser)
		file, err := parser.Parse(shallowReader{strings.NewReader(text)}, "")
		if errors.Is(err, errTooDeep) {
			j.report(floor, errTooDeep.Error())
			break
		}
		if err == nil {
			return file
		}
	}
	return nil
}

func (j *judge) withinLimits(text string) bool {
	if len(text) > maxText {
		j.report(floor, "is too long to check")
	}
	return j.spend(4 * len(text))
}

// shallowReader stops the parser, which has no limit of its own, once it has recursed too far. The parser
// reads a little at a time, so its stack shows real nesting of every kind, and none in quotes or heredocs.
type shallowReader struct{ text *strings.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	if r.text.Size() > int64(len(p)) && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, errTooDeep
	}
	return r.text.Read(p)
}

// walk is syntax.Walk within the limits. A long pipe or sum is a deep tree, though the parser reads it in a loop.
func (j *judge) walk(node syntax.Node, visit func(syntax.Node) bool) {
	depth := 0
	syntax.Walk(node, func(node syntax.Node) bool {
		if node == nil {
			depth--
			return true
		}
		if depth > maxFrames {
			j.report(floor, errTooDeep.Error())
		}
		if !j.spend(0) || !visit(node) {
			return false
		}
		depth++
		return true
	})
}
