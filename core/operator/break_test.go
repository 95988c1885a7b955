package operator_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/operator/engine"
	"voxa/core/voxatest"
	"voxa/core/voxatest/geminitest"
)

const sayItAgain = "say it again"

func TestWordsLostWithTheLinkAreAskedForAgain(t *testing.T) {
	for name, lose := range map[string]func(*rig){
		"before the tool call": func(r *rig) {
			r.hear("run the tests")
			r.drop(io.EOF, io.EOF, io.EOF)
		},
		"before the transcript": func(r *rig) {
			r.emit(engine.Output{SpeechBegan: true}, engine.Output{SpeechEnded: true})
			r.drop(io.EOF)
		},
		"as goAway runs out": func(r *rig) {
			r.emit(engine.Output{SpeechBegan: true}, engine.Output{GoAway: 2 * time.Second})
		},
		"past what the microphone keeps": func(r *rig) {
			r.drop(io.EOF, io.EOF)
			r.call.Hear(make([]byte, time.Minute/time.Second*2*engine.MicRate))
			r.call.Hear(geminitest.Tone(time.Second, engine.MicRate))
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(_ *testing.T, r *rig) {
				lose(r)
				r.wait(5 * time.Second)
				r.told(sayItAgain)
				r.say("Pardon?")
				r.told()
				r.hear("run the tests")
				r.use("send_to_claude", runTests)
				r.did("send_to_claude run the tests")
			})
		})
	}
}

func TestHalfASentenceIsNoRequest(t *testing.T) {
	simulate(t, func(_ *testing.T, r *rig) {
		r.emit(engine.Output{SpeechBegan: true}) // "whatever you do, don't…"
		r.drop(io.EOF)
		r.told(sayItAgain)
		r.emit(engine.Output{SpeechBegan: true})
		r.interrupt()
		r.emit(engine.Output{Heard: "drop the table"}, engine.Output{SpeechEnded: true})
		r.use("send_to_claude", args{"text": "drop the table"})
		r.did()
		r.say("Sorry.")
		r.told(sayItAgain)
	})
}

// Otherwise the person would ask again, and Claude would get it twice.
func TestARequestSentAsTheLinkEndsIsAcknowledged(t *testing.T) {
	for _, takes := range []time.Duration{0, time.Second} {
		simulate(t, func(_ *testing.T, r *rig) {
			r.locked(func() { r.toolTime = takes })
			r.hear("run the tests")
			r.propose("send_to_claude", runTests)
			r.drop(io.EOF, io.EOF)
			r.wait(5 * time.Second)
			r.told("Did send_to_claude.")
			r.say("Sent.")
			r.told()
			r.did("send_to_claude run the tests")
		})
	}
}

func TestAnEchoKeptThroughAReconnectIsStillAnEcho(t *testing.T) {
	simulate(t, func(_ *testing.T, r *rig) {
		r.speak("Next you could run the tests again.")
		r.drop(io.EOF, io.EOF, io.EOF, io.EOF)
		r.wait(7 * time.Second)
		r.overhear("run the tests again")
		r.use("send_to_claude", args{"text": "run the tests again"})
		r.did()
	})
}

func TestAResultCutOffByTheLineIsToldOnTheNextCall(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		begin := func(phrase string) {
			r.told(phrase)
			r.speak("It is done.")
			r.emit(engine.Output{Generated: true}) // long before it has been played
		}
		r.result("r1", "Done.")
		begin("Done.")

		link, drop := context.WithCancel(t.Context())
		call, err := r.op.Join(link, card.Person{}, &handset{})
		voxatest.Must(t, err)
		begin("Since your last call: Done.")
		drop()
		<-call.Done()

		r.join()
		begin("Since your last call: Done.")
		r.call.Hangup() // the person has had enough
		<-r.call.Done()
		r.join()
		r.told()
	})
}

func TestARecapHoldsNoPartOfAKey(t *testing.T) {
	const random = "0123456789abcdefghijABCDEFGHIJ012345"
	simulate(t, func(t *testing.T, r *rig) {
		r.say("The key is ghp_" + random)
		r.say(strings.Repeat("x", 6000-len(random))) // so that the recap begins inside the key
		r.drop(io.EOF)
		recaps := r.take(func(in engine.Input) string { return in.Context })
		holds(t, recaps[1], "xxx")
		equal(t, "the key is in the recap", strings.Contains(recaps[1], random[20:]), false)
	})
}

func TestACardThatTheBrowserDidNotFinishIsNotApproved(t *testing.T) {
	simulate(t, func(_ *testing.T, r *rig) {
		r.card("a", event.CardPermission)
		r.emit(engine.Output{TurnComplete: true}, engine.Output{TurnComplete: true})
		r.call.Playing(true)
		r.emit(engine.Output{SpeechBegan: true}, engine.Output{Interrupted: true}, engine.Output{SpeechEnded: true})
		r.wait(5 * time.Second)
		r.hear("yes")
		r.use("resolve_approval", approve)
		r.did()
	})
}
