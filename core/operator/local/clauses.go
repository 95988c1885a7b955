package local

import (
	"slices"
	"strings"
)

// This file reads utterances of two clauses.

// openThenWork keeps a request from going to the session that the person has just asked to leave.
func openThenWork(u utterance, w World) (Intent, bool) {
	for i := 2; i < min(len(u.words)-1, longestHead); i++ {
		if u.words[i].text != "and" && u.words[i].text != "then" {
			continue
		}
		intent, is := command(u.slice(0, i), w)
		if !is || !Opens(intent.Tool) || intent.Tool == "make_dir" || intent.Tool == "switch_session" && intent.Args["target"] == w.Active().ID {
			break
		}
		if path, has := intent.Args["path"].(string); has && !slices.ContainsFunc(w.Folder(path), w.elsewhere) {
			break
		}
		if u.words[i+1].text == "then" && i+2 < len(u.words) {
			i++
		}
		intent.Then = u.from(i + 1)
		return intent, true
	}
	return Intent{}, false
}

// remarks are the words of a clause that asks for nothing: "that's wrong", "I changed my mind".
var remarks = lazy(`i im ive we were it its that thats this is youre you are he hes claude claudes the a an my with for now not no all so way totally completely
	wrong right good great fine enough done finished happy looks look going doing went off track rails bad mistake changed_my_mind made meant didnt mean dont_continue dont_go_on dont_do_that
	what asked wanted want said thing one direction taking too long stuck broken ready driving away back heading out leaving today session work here please never_mind sorry`)

var instead = lazy(`instead`)

func isRemark(words []word) bool {
	for len(words) > 0 {
		n := remarks().at(words)
		if n == 0 {
			return false
		}
		words = words[n:]
	}
	return true
}

// withRemark reads a command with a remark before or after it. After a bare stop, anything else is the work to do instead.
func withRemark(u utterance, w World) (Intent, bool) {
	for i := 1; i < min(len(u.words), longestHead); i++ {
		// "Stop and restart the server" is one request, so "and" parts two clauses only before an "instead".
		insteadOf := u.words[i-1].text == "and" && i > 1 && !u.long && instead().ending(u.withoutClosers().words) > 0
		if !insteadOf && !strings.ContainsAny(u.before(i), ",.!?;—") {
			continue
		}
		first, second := u.slice(0, i), u.slice(i, len(u.words))
		if second.long = u.long; insteadOf {
			first = u.slice(0, i-1)
		}
		if isRemark(first.words) {
			if intent, is := command(second.withoutOpeners(), w); is {
				return intent, true
			}
		}
		intent, is := command(first, w)
		switch {
		case !is || intent.Args["text"] != nil:
		case isRemark(second.words) && !u.long:
			return intent, true
		case intent.Tool == "stop_claude" && busy(w) && stops().within(first.words) && intent.Args["target"] == nil:
			intent.Then = u.from(i)
			return intent, true
		}
	}
	return Intent{}, false
}

// waiting is the vocabulary of "when you're done with that".
var (
	onceWords = lazy(`when once after as_soon_as whenever`)
	waiting   = lazy(`you youre youve are have it its is has that thats this claude claudes the current task one all with there get gets`)
	overWords = lazy(`done finished finish finishes complete completes completed free through wraps_up wrap_up`)
	afterThat = lazy(`after_that after_this afterwards afterward after_the_current_task after_this_one after_this_task up_next for_later`)
	inQueue   = lazy(`to_the_queue on_the_queue in_the_queue into_the_queue`)
	// tasks begin something to do, which tells "add fix the tests to the queue" from "add retries to the queue".
	tasks = lazy(`fix run write update add remove delete check test refactor rename bump deploy build create make clean document review lint format commit
		fixing running writing updating adding removing checking refactoring cleaning`)
)

// whenDone returns the length of a phrase such as "once it's finished" that words begin with.
func whenDone(words []word) int {
	if n := afterThat().at(words); n > 0 {
		return n
	}
	n := onceWords().at(words)
	if n == 0 {
		return 0
	}
	for waiting().at(words[n:]) > 0 {
		n++
	}
	if over := overWords().at(words[n:]); over > 0 {
		return n + over
	}
	return 0
}

// laterRequest reads work that says that it can wait. The words that say so are kept, since Claude may need them.
func laterRequest(u utterance, _ World) (Intent, bool) {
	text, words := u.source, u.withoutClosers().words
	n := whenDone(words)
	later := n > 0 && n < len(words)
	for i := 2; i < len(words) && !u.long; i++ {
		later = later || whenDone(words[i:]) == len(words)-i
		if inQueue().at(words[i:]) == len(words)-i && (words[0].text == "add" || words[0].text == "put") && tasks().at(words[1:]) > 0 && i > 2 {
			text, later = u.slice(1, i).written(), true
		}
	}
	return Intent{Tool: "queue_task", Args: args{"text": text}}, later
}
