package local

import (
	"path/filepath"
	"slices"
	"strings"
)

// This file tells commands from work that uses only their words.

var (
	explainHead = lazy(`how_do how_does what_do what_does`)
	explainTail = lazy(`work do mean`)
	intention   = lazy(`to_do`)
	opinion     = lazy(`you_think`)
)

// asksForExplanation reports whether a question is for Claude's knowledge: "how do tokens work?", "what does the queue do?"
func asksForExplanation(words []word) bool {
	aboutVoxa := slices.ContainsFunc(words, func(w word) bool { return w.text == "voxa" })
	return !aboutVoxa && explainHead().at(words) > 0 && explainTail().ending(words) > 0 && intention().ending(words) == 0 || opinion().ending(words) > 0
}

var (
	reshaping = lazy(`move change switch swap point`)
	something = lazy(`it this that`)
	towards   = lazy(`to into at over back`)
)

// movesCode reports whether an order has something of Claude's as its object: "move it to the docs folder".
func movesCode(words []word) bool {
	return len(words) > 2 && reshaping().at(words) > 0 && something().at(words[1:]) > 0 && towards().at(words[2:]) > 0
}

// aProject is a folder outside the current project. "Work in the src folder" tells Claude where to look.
func aProject(name namer) namer {
	return func(m mention, w World) (args, bool) {
		found, is := name(m, w)
		path, _ := found["path"].(string)
		return found, is && (w.elsewhere(path) || sessionNoun().within(m.around))
	}
}

var sourceFolders = lazy(`src lib libs pkg cmd internal bin build dist out vendor utils util helpers hooks components pages views routes models controllers services
	middleware types styles assets static public images config configs scripts migrations fixtures mocks tests spec specs docs examples templates`)

// partOfAProject reports whether a new folder's name is one that projects have inside them.
func partOfAProject(path string, w World) bool {
	first, _, _ := strings.Cut(filepath.Clean(path), "/")
	return !noSession(w) && sourceFolders()[strings.ToLower(first)] != nil
}

var terminalPrograms = lazy(`iterm iterm2 tmux ghostty warp`)

// notAChoiceOfProgram keeps "use tmux instead" as work, while "use my tmux session" attaches.
func notAChoiceOfProgram(u utterance, _ World) (args, bool) {
	rest := u.words[1:]
	named := u.words[0].text == "use" && terminalPrograms().at(rest) > 0
	return nil, !named || len(rest) > 1 && rest[1].text != "instead"
}

// withNoObject keeps "escape it" and "break it up" as work.
func withNoObject(u utterance, _ World) (args, bool) { return nil, !something().within(u.words) }
