package operator_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/operator"
	"voxa/core/tool"
	"voxa/core/voxatest"
)

// utter has the browser recognise some words, a moment from now.
func (r *rig) utter(text string) operator.Reply {
	r.wait(time.Second)
	reply, _ := r.call.Heard(r.t.Context(), "", text)
	r.wait(0)
	return reply
}

// synthesise plays what the browser was last asked to speak, and returns it.
func (r *rig) synthesise() string {
	spoken := r.phone.now().spoken
	r.call.Playing(true)
	r.wait(3 * time.Second)
	r.call.Playing(false)
	r.wait(0)
	return spoken[len(spoken)-1]
}

func (r *rig) typed(id, text string) (operator.Reply, error) {
	return r.op.Say(r.t.Context(), tool.Caller{Via: card.ViaPhone, ID: id}, text)
}

func TestAKeylessConversation(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		equal(t, "mode", r.phone.now().state.Mode, operator.ModeLocal)
		r.utter("Fix the login.")
		r.did("send_to_claude Fix the login.")
		r.card("a", event.CardPermission)
		equal(t, "spoken", r.synthesise(), "Did send_to_claude.")
		equal(t, "spoken", r.synthesise(), "Card a. What do you say?")

		equal(t, "the reply to an echo", r.utter("what do you say").Reply, "")
		r.wait(3 * time.Second)
		r.utter("say that again")
		r.did("read_session")
		holds(t, r.synthesise(), "Card a.")
		r.utter("Yes.")
		r.did("a yes")
		r.synthesise()
		r.utter("hang up")
		<-r.call.Done()
	}, keyless)
}

func TestASpokenYesMustFollowTheWholeCard(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.card("a", event.CardPermission)
		r.call.Playing(true)
		r.utter("yes")
		r.did()
		equal(t, "flushes", r.phone.now().flushes, 1)
		holds(t, r.synthesise(), "Card a.")
		r.utter("yes")
		r.did("a yes")
	}, keyless)
}

func TestNewsGoesOnWhenTheBrowserCannotSpeak(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.result("r1", "One.")
		r.result("r2", "Two.")
		r.wait(5 * time.Second)
		r.call.Playing(true) // and never says that it has stopped
		r.result("r3", "Three.")
		r.wait(time.Minute)
		equal(t, "spoken", strings.Join(r.phone.now().spoken, " "), "One. Two. Three.")
	}, keyless)
}

func TestTypedAnswers(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.call.Hangup()
		r.card("p", event.CardPairing)
		r.card("a", event.CardPermission)
		for _, text := range []string{"fix the typo too", "stop", "yes"} {
			_, err := r.typed("", text)
			voxatest.Must(t, err)
		}
		r.did("send_to_claude fix the typo too", "stop_claude", "a yes")

		r.card("q", event.CardQuestion, event.Option{ID: "1", Label: "Push"}, event.Option{ID: "2", Label: "Wait"})
		r.card("b", event.CardPermission)
		reply, _ := r.typed("", "push")
		holds(t, reply.Reply, "Card q. Option 1: Push. Option 2: Wait.")
		r.did()
		_, _ = r.typed("", "push")
		_, _ = r.typed("", "no")
		r.did("q 1", "b no")
	}, keyless)
}

func TestWordsAfterAnAnswerAreNotLostInSilence(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.card("a", event.CardPermission)
		_, _ = r.typed("", "no, use pnpm instead")
		r.did("a no", "send_to_claude no, use pnpm instead s_app")
		for kind, text := range map[event.CardKind]string{event.CardPermission: "yes, but then undo it", event.CardGit: "no, call it readme"} {
			r.card(string(kind), kind)
			reply, _ := r.typed("", text)
			holds(t, reply.Reply, "passed none of it")
			r.did(string(kind) + " no")
		}
	}, keyless)
}

func TestAYesWithNoCardIsNeverQueued(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		_, _ = r.typed("", "yes")
		r.did("send_to_claude yes")
		r.session("app", event.Working, true)
		_, err := r.typed("", "yes")
		holds(t, err.Error(), "no card")
		r.did()
	}, keyless)
}

func TestAResentUtteranceActsOnce(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.card("a", event.CardPermission)
		first, _ := r.typed("u1", "yes")
		r.stop()
		r.start()
		r.card("b", event.CardPermission)
		again, _ := r.typed("u1", "yes")
		equal(t, "the reply", again.Reply, first.Reply)
		r.did("a yes")

		r.locked(func() { r.toolErr = errors.New("not delivered") })
		failed, err := r.typed("u2", "fix it")
		equal(t, "the failure", failed.Tool+": "+err.Error(), "send_to_claude: not delivered")
		_, _ = r.typed("u2", "fix it")
		r.did("send_to_claude fix it")
	}, keyless)
}

func TestStopThenNewWork(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.session("app", event.Working, true)
		_, _ = r.typed("", "Stop! Use pnpm instead.")
		r.did("stop_claude", "send_to_claude Use pnpm instead.")
	}, keyless)
}

func TestBadUtterances(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		for text, cure := range map[string]string{"   ": "nothing to say", strings.Repeat("x", operator.MaxUtterance+1): "limit of 1 MB"} {
			_, err := r.typed("", text)
			holds(t, err.Error(), cure)
		}
		r.did()
	}, keyless)
}

func TestWhichWordsAreForTheCard(t *testing.T) {
	options := []event.Option{{ID: "1", Label: "Redis"}, {ID: "2", Label: "Postgres"}}
	for _, c := range []struct {
		kind          event.CardKind
		want, phrases string
	}{
		{event.CardPermission, "a yes", "Yes.|Yeah, go ahead.|approve it|Allow it.|Sure, do it|okay|run it|Yes, run it please.|go for it|That's fine."},
		{event.CardPermission, "a no", "No.|No thanks|deny that|Don't do that.|cancel|Decline.|hmm, maybe|not now|never mind"},
		{event.CardPermission, "stop_claude", "stop|No, stop Claude!"},
		{event.CardPermission, "read_session", "what did it say?"},
		{event.CardPermission, "send_to_claude %", "add a yes button|okay now fix the header|run the linter too"},
		{event.CardRequest, "a no", "stop|no|abort"},
		{event.CardQuestion, "a 2", "Postgres|option two|The second one.|2|let's go with Postgres|use postgres please|the last one"},
		{event.CardQuestion, "send_to_claude %", "also fix the Postgres driver's timeout handling"},
	} {
		for text := range strings.SplitSeq(c.phrases, "|") {
			t.Run(text, func(t *testing.T) {
				simulate(t, func(_ *testing.T, r *rig) {
					r.session("app", event.Waiting, true)
					if c.kind == event.CardQuestion {
						r.card("a", c.kind, options...)
					} else {
						r.card("a", c.kind)
					}
					_, _ = r.typed("", text)
					r.did(strings.Replace(c.want, "%", text, 1))
				}, keyless)
			})
		}
	}
}

func TestWordsThatMayBeAnEchoAreNotDroppedInSilence(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		const request = "run the full test suite"
		r.result("r1", "Shall I "+request+"?")
		r.synthesise()
		r.wait(2 * time.Second)
		r.utter(request)
		r.did()
		asked := r.synthesise()
		holds(t, asked, "say it again")

		r.wait(time.Duration(len(strings.Fields(asked))) * 300 * time.Millisecond)
		r.utter(asked) // a slow speaker must not start a loop
		equal(t, "things spoken", len(r.phone.now().spoken), 2)
		r.utter(request)
		r.did("send_to_claude " + request)
	}, keyless)
}
