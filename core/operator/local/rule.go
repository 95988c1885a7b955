package local

import (
	"maps"
	"slices"
	"strings"
)

const (
	longestName = 6
	// longestHead is how many words may come before free text.
	longestHead = 16
)

type args = map[string]any

// rule is one way of asking for a tool. Its lists are written as for phrases.
type rule struct {
	tool string
	args args
	when func(World) bool

	// verb, when set, makes the rule an order, which must begin with one of these.
	// Otherwise it is a question, and may hold any of the words that questions are made of.
	verb string
	// needs holds lists with + between them. The utterance has a phrase from each.
	needs string
	// also is what else it may hold.
	also string

	// name, when set, accounts for one run of other words. Unless mustName is set, there need be none.
	name     namer
	mustName bool
	// free, when set, takes all the text after one of the phrases in intro. A : among them stands for a colon or a quote, and a , for a comma.
	free  func(rest utterance, w World) (args, bool)
	intro string
	// more reads arguments from the words, and may still turn them down.
	more func(u utterance, w World) (args, bool)

	verbs, vocabulary, intros phrases
	groups                    []phrases
}

// mention is words that may be a name.
type mention struct {
	utterance
	// around is the rest of what was said.
	around []word
	// loose is whether a part of a name, or a slip, will do.
	loose bool
}

// namer turns a mention into arguments if it names something that exists.
type namer func(mention, World) (args, bool)

var (
	orderWords = lazy(`the a an my our this that it its current currently claude claudes claude_code the_agent the_ai up please just um uh er like for_me kindly quickly quick actually whole entire`)
	askWords   = lazy(`what whats which how hows is are was were be been it its you your youre youve claude claudes claude_code the_agent the_ai we weve i ive im id me my our us
		the a an this that thats these those there theres here do does did has have had got get give show tell read list see know check look looks looking like
		let lemme gimme display view hear find_out remind any anything some all of on in at for to with about so_far now right_now currently current moment still yet again
		please quick quickly brief briefly short little up over back out_loud aloud read_out read_me rundown overview summary summarize summarise
		go_over go_through walk_me_through run_me_through take_a_look have_a_look pull_up bring_up can could may would want wanna need exactly today just if whether
		um uh er actually really present am he hes or and else many much lot a_lot from_me until till not havent hasnt isnt arent last few recent recently lately
		everything something thing things stuff being getting gotten already even ever since by as such kind sort bit whole entire total ones name names
		say says think try happen happens out where wheres so far while_i_was_away while_i_was_gone while_i_was_out point stage time peek glance idea describe recap info details`)
	// edits begin work even when the other words are all a question's: "update the status", "it's not working".
	edits = lazy(`update change set make add use edit modify do_the do_those do_these do_some do_all work write stop start open refresh finish complete log_the
		it_is its this_is thats it_was it_has it_does it_doesnt what_is_a whats_a what_are_tokens what_are_sessions what_are_jobs`)
)

func (r *rule) compile() {
	r.verbs, r.intros = newPhrases(r.verb), newPhrases(r.intro)
	r.vocabulary = newPhrases(strings.Join([]string{r.verb, strings.ReplaceAll(r.needs, "+", " "), r.also}, " "))
	for group := range strings.SplitSeq(r.needs, "+") {
		if strings.TrimSpace(group) != "" {
			r.groups = append(r.groups, newPhrases(group))
		}
	}
}

func (r *rule) match(u utterance, w World) (args, bool) {
	if r.free != nil {
		return r.matchFree(u, w)
	}
	if u.long {
		return nil, false
	}
	u = u.withoutClosers()
	if !r.triggered(u.words) || r.soundsLikeWork(u.words) {
		return nil, false
	}
	found, matches := r.matchName(u, w)
	if !matches || r.more == nil {
		return found, matches
	}
	more, matches := r.more(u, w)
	all := args{}
	maps.Copy(all, found)
	maps.Copy(all, more)
	return all, matches
}

func (r *rule) soundsLikeWork(words []word) bool {
	if r.verb != "" {
		return movesCode(words)
	}
	return len(words) > 1 && edits().at(words) >= max(1, r.vocabulary.at(words)) || asksForExplanation(words)
}

func (r *rule) triggered(words []word) bool {
	return len(words) > 0 && (r.verb == "" || r.verbs.at(words) > 0) && !slices.ContainsFunc(r.groups, func(p phrases) bool { return !p.within(words) })
}

// foreign returns the run of words from the first to the last that the rule does not account for.
func (r *rule) foreign(words []word) (from, to int) {
	common := askWords()
	if r.verb != "" {
		common = orderWords()
	}
	covered := 0
	for i := range words {
		if covered = max(covered, i+r.vocabulary.at(words[i:]), i+common.at(words[i:])); covered <= i {
			if to == 0 {
				from = i
			}
			to = i + 1
		}
	}
	return from, to
}

func (r *rule) matchName(u utterance, w World) (args, bool) {
	from, to := r.foreign(u.words)
	if r.name == nil || to-from > longestName {
		return nil, to == 0
	}
	// A name may hold the rule's own words, as my-app and status-page do, so runs around the foreign ones
	// are tried too: first for an exact name, longest first, and then the foreign words alone for a loose one.
	for length := min(longestName, len(u.words)); length >= max(1, to-from) && (to > 0 || r.mustName || r.verb != ""); length-- {
		for start := max(0, to-length); start+length <= len(u.words) && (to == 0 || start <= from); start++ {
			around := slices.Concat(u.words[:start], u.words[start+length:])
			if len(around) == 0 && (r.verb != "" || r.groups != nil) || len(around) > 0 && !r.triggered(around) {
				continue
			}
			if found, names := r.name(mention{u.slice(start, start+length), around, length == to-from}, w); names {
				return found, true
			}
		}
	}
	return nil, to == 0 && !r.mustName
}

// matchFree takes the longest head that the rule accounts for.
func (r *rule) matchFree(u utterance, w World) (args, bool) {
	if r.verb != "" && r.verbs.at(u.words) == 0 {
		return nil, false
	}
	for i := min(len(u.words)-1, longestHead); i > 0; i-- {
		head := u.slice(0, i)
		intro := r.intros.ending(head.words)
		if intro == 0 && !r.introducedByMark(u, i) || !r.triggered(head.words) {
			continue
		}
		named, accounted := r.matchName(head.slice(0, i-intro), w)
		if !accounted {
			continue
		}
		if found, matches := r.free(u.slice(i, len(u.words)), w); matches {
			maps.Copy(found, named)
			return found, true
		}
	}
	return nil, false
}

func (r *rule) introducedByMark(u utterance, i int) bool {
	return r.intros[":"] != nil && strings.ContainsAny(u.before(i), `:"“'‘`) || r.intros[","] != nil && strings.Contains(u.before(i), ",")
}
