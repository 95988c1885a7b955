package local

var (
	responses = lazy(`yes yeah yep no nope nah approve deny decline reject not_sure im_not_sure not_yet not_now i_dont_know dunno option number`)
	refusals  = lazy(`no nope nah not_now not_yet`)
	hedges    = lazy(`hmm hm um uh er well maybe perhaps probably possibly i_guess i_suppose i_think_so not`)
	again     = lazy(`again repeat pardon missed_that catch_that what_was_that`)
	farewells = lazy(`hang_up hang_up_the_phone hang_up_the_call end_the_call end_call end_this_call goodbye good_bye bye bye_bye thats_all_bye thats_all_goodbye
		see_you see_you_later talk_to_you_later talk_later speak_to_you_later`)
	stops = lazy(`stop halt abort interrupt escape`)
)

// Responds reports whether words are a response to a question, however unclear: "no, use pnpm", "hmm, maybe".
func Responds(text string) bool {
	words := split(text).words
	for n := hedges().at(words); n > 0 && responses().at(words) == 0; n = hedges().at(words) {
		words = words[n:]
	}
	return len(words) == 0 || responses().at(words) > 0
}

// RefusesAndGoesOn reports whether words are a no with something more to say after it.
func RefusesAndGoesOn(text string) bool {
	words := split(text).withoutClosers().words
	n := refusals().at(words)
	return n > 0 && len(words) >= n+2
}

// SaysStop reports whether words ask for a stop in so many words, unlike "cancel" or "never mind".
func SaysStop(text string) bool { return stops().within(split(text).words) }

// AsksAgain reports whether words ask for something to be repeated.
func AsksAgain(text string) bool { return again().within(split(text).words) }

// HangsUp reports whether words are a farewell and nothing else.
func HangsUp(text string) bool {
	words := split(text).withoutOpeners().withoutClosers().words
	return len(words) > 0 && farewells().at(words) == len(words)
}
