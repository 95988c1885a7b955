package local

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// This file reads the arguments that are not names: free text and numbers.

func request(rest utterance, _ World) (args, bool) { return args{"text": rest.from(0)}, true }

// notQueued begins talk about a queue in the person's own program.
var notQueued = lazy(`the a an all each every these those them it is are was isnt keeps should must needs seems size length depth worker workers
	items jobs messages emails events requests tasks processing consumer name for of in on with`)

func queuedRequest(rest utterance, w World) (args, bool) {
	found, _ := request(rest, w)
	return found, notQueued().at(rest.words) == 0 && closers().at(rest.words) < len(rest.words)
}

// phrase is free text without the courtesy, quotes and full stop around it.
func phrase(rest utterance) string {
	text := rest.from(0)
	for _, quotes := range [][2]string{{`"`, `"`}, {"“", "”"}, {"'", "'"}, {"‘", "’"}} {
		inside, opens := strings.CutPrefix(text, quotes[0])
		if end := strings.LastIndex(inside, quotes[1]); opens && end > 0 {
			return inside[:end]
		}
	}
	if n := thanks().ending(rest.words); n > 0 && n < len(rest.words) && len(rest.words) < mostWords-longestHead {
		text = rest.source[rest.words[0].field:rest.words[len(rest.words)-n].field]
	}
	return strings.TrimRight(text, ".,!? ")
}

var (
	thanks = lazy(`please thanks thank_you for_me`)
	// notAMessage begins a way of committing: "commit as you go".
	notAMessage = lazy(`you needed necessary usual soon well often little few many much two three separate a_separate a_single one_commit a_new a_draft a_fixup
		me the_bot we normal before is it_is should must template format convention hook but then and dont not only except without also if when once unless after`)
	hesitation = lazy(`um uh er erm`)
	goesOn     = lazy(`and_push then_push and_then and_open and_deploy`)
)

func commitMessage(rest utterance, _ World) (args, bool) {
	if n := hesitation().at(rest.words); n < len(rest.words) {
		rest.words = rest.words[n:]
	}
	return args{"message": phrase(rest)}, notAMessage().at(rest.words) == 0 && !goesOn().within(rest.words)
}

func searchText(rest utterance, _ World) (args, bool) {
	text := phrase(rest)
	for _, article := range []string{"the word ", "the ", "a "} {
		text = strings.TrimPrefix(text, article)
	}
	return args{"search": text}, len(rest.words) <= longestName
}

var inTheConversation = lazy(`in_the_conversation in_the_transcript in_the_chat in_this_session in_this_conversation in_our_conversation in_the_session_history in_the_history`)

// searchIn reads "X in the conversation".
func searchIn(rest utterance, w World) (args, bool) {
	rest = rest.withoutClosers()
	n := inTheConversation().ending(rest.words)
	if n == 0 || n == len(rest.words) {
		return nil, false
	}
	wanted := rest.slice(0, len(rest.words)-n)
	wanted.source = rest.source[:rest.words[len(wanted.words)].field]
	return searchText(wanted, w)
}

func conversationTitle(rest utterance, _ World) (args, bool) {
	return args{"conversation": phrase(rest)}, len(rest.words) <= longestName+2
}

var (
	startThere = lazy(`and_start_there and_start_a_session and_start_a_session_there and_start_a_session_in_it and_start_claude and_start_claude_there and_start_claude_in_it
		and_open_it and_work_there and_go_there and_start_in_it and_switch_to_it and_start_working_there and_start_working_in_it and_work_in_it`)
	within = lazy(`in inside under inside_of`)
)

// newFolder reads "NAME" or "NAME in PARENT". A folder within the current project is Claude's to make.
func newFolder(rest utterance, w World) (args, bool) {
	rest = rest.withoutClosers()
	rest.words = rest.words[:len(rest.words)-startThere().ending(rest.words)]
	name, parent := rest, ""
	for i := range rest.words {
		if n := within().at(rest.words[i:]); n > 0 && i+n < len(rest.words) {
			paths := w.Folder(rest.slice(i+n, len(rest.words)).written())
			if len(paths) != 1 || !w.elsewhere(paths[0]+"/") {
				return nil, false
			}
			name, parent = rest.slice(0, i), paths[0]
			break
		}
	}
	path := filepath.Join(parent, name.written())
	return args{"path": path}, len(name.words) > 0 && len(name.words) <= 4 && !clause().within(name.words) && !partOfAProject(path, w)
}

// newPath reads a folder that is written out, or named in one word.
func newPath(rest utterance, w World) (args, bool) {
	if words := rest.withoutClosers().words; len(words) != 1 || slices.Contains([]string{"structure", "layout", "tree", "picker", "listing", "plan", "readme", "template", "here", "there", "list", "page", "view", "file", "public", "private", "writable"}, words[0].text) {
		return nil, false
	}
	return newFolder(rest, w)
}

const numbers = `one two three four five six seven eight nine ten twelve fifteen twenty thirty forty fifty 1 2 3 4 5 6 7 8 9 10 12 15 20 25 30 40 50 100 200 few couple`

// howMany reads "the last three".
func howMany(u utterance, _ World) (args, bool) {
	for _, w := range u.words {
		if n, err := strconv.Atoi(spelling(w.text)); err == nil && w.text != "one" {
			return args{"last": n}, true
		}
		if n := slices.Index([]string{"couple", "few"}, w.text); n >= 0 {
			return args{"last": 2 + 3*n}, true
		}
	}
	return nil, true
}

var (
	everyTask = lazy(`all everything every clear empty flush wipe purge tasks`)
	oneTask   = lazy(`task item one thing request entry that it`)
	nextTask  = lazy(`next`)
)

func whichTask(u utterance, _ World) (args, bool) {
	words := u.words
	switch i, is := position(words, math.MaxInt); {
	case is && i < math.MaxInt-1:
		return args{"task": strconv.Itoa(i + 1)}, true
	case is:
		return args{"task": "last"}, true
	case nextTask().within(words), len(words) > 1 && words[len(words)-1].text == "one" && words[len(words)-2].text == "task":
		return args{"task": "1"}, true
	case everyTask().within(words), !oneTask().within(words):
		return args{"task": "all"}, true
	}
	return args{"task": "last"}, true
}

var question = lazy(asks + ` review describe which show list see tell read check summarize summarise summary do_i do_we does am give walk_me_through go_over go_through`)

func isQuestion(u utterance, _ World) (args, bool) {
	return nil, question().at(u.words) > 0 || seeing().within(u.words) || u.words[0].text == "uncommitted"
}

var (
	seeing   = lazy(`see know hear look`)
	makeover = lazy(`make use give_me show_me i_want`)
)

// notAMakeover keeps "use the API" as work, while "use the API one" is a switch.
func notAMakeover(u utterance, _ World) (args, bool) {
	return nil, makeover().at(u.words) == 0 || sessionNoun().within(u.words) || u.words[len(u.words)-1].text == "active"
}

var calledWords = lazy(`called named`)

// newFolderWithin reads "PARENT called NAME".
func newFolderWithin(rest utterance, w World) (args, bool) {
	for i := 1; i < len(rest.words)-1; i++ {
		if calledWords().at(rest.words[i:]) == 0 {
			continue
		}
		found, is := newFolder(rest.slice(i+1, len(rest.words)), w)
		if paths := w.Folder(rest.slice(0, i).written()); is && len(paths) == 1 && w.elsewhere(paths[0]+"/") {
			return args{"path": filepath.Join(paths[0], fmt.Sprint(found["path"]))}, true
		}
	}
	return nil, false
}

func endsInQuestionMark(u utterance, _ World) (args, bool) {
	return nil, strings.HasSuffix(strings.TrimSpace(u.source), "?")
}

func modelName(u utterance, _ World) (args, bool) {
	i := slices.IndexFunc(u.words, func(w word) bool { return w.text == "opus" || w.text == "sonnet" || w.text == "haiku" })
	if i < 0 {
		return nil, false
	}
	return args{"command": "model " + u.words[i].text}, true
}
