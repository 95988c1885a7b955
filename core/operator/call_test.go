package operator_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"voxa/core/config"
	"voxa/core/event"
	"voxa/core/operator"
	"voxa/core/operator/engine"
	"voxa/core/voxatest/geminitest"
)

func TestNewsIsToldOnceInOrderAtAPause(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.emit(engine.Output{SpeechBegan: true})
		r.result("r1", "All tests passed.")
		r.result("r2", "All tests passed.")
		r.result("r1", "All tests passed.")
		r.card("gone", event.CardPermission)
		r.result("r3", "**Two** tests failed in `/home/me/code/app/src/login.test.ts`.")
		r.opts.Cards.Withdraw("gone", "answered")
		r.wait(20 * time.Second)
		r.emit(engine.Output{Heard: "hello"}, engine.Output{SpeechEnded: true})
		r.speak("Hello.")
		r.told()
		r.emit(engine.Output{TurnComplete: true})
		r.told() // the phone is still playing
		r.wait(3 * time.Second)
		for range 2 {
			r.told(`"All tests passed."`)
			r.say("They passed.")
		}
		r.told("Two tests failed in login.test.ts.")
		r.say("Two failed.")
		r.told()

		r.session("api", event.Idle, false)
		r.result("r4", "Done.")
		r.told("In app: Done.")
	})
}

func TestACallOpensWithWhatWasMissed(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.result("heard", "Old news.")
		r.told("Old news.")
		r.say("Old news.")
		r.call.Hangup()
		<-r.call.Done()
		for i := range 5 {
			r.result(fmt.Sprint(i), fmt.Sprintf("Result %d.", i))
		}
		r.card("a", event.CardPermission)
		r.stop()
		r.start()
		r.join()
		r.told("Since your last call", "5 results", "Result 2. Result 3. Result 4.")
		r.say("There is news.")
		r.told("Card a")
		r.opts.Cards.Withdraw("a", "answered")
		r.join()
		r.told()
	})
}

func TestNewsThatWasNotHeardIsToldAgain(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.result("r1", "Done.")
		r.told("Done.")
		r.interrupt() // before any sound
		r.told("Done.")
		r.speak("It is")
		r.drop(io.EOF)
		r.wait(3 * time.Second)
		r.told("Done.")
		r.speak("It is done.")
		r.interrupt() // the person has had enough
		r.wait(time.Minute)
		r.told()
	})
}

func TestTheBrowserTellsWhatTheModelWillNot(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.result("r1", "Done.")
		for range 2 {
			r.told("Done.")
			r.emit(engine.Output{TurnComplete: true})
		}
		r.wait(time.Minute)
		r.told()
		equal(t, "spoken", strings.Join(r.phone.now().spoken, "|"), "Done.")
	})
}

func (r *rig) micBytes() int {
	return len(strings.Join(r.take(func(in engine.Input) string { return string(in.Audio) }), ""))
}

func TestBargeInFlushesAtOnce(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.speak("A long answer")
		r.call.Hear(make([]byte, 641))
		equal(t, "bytes heard", r.micBytes(), 640)
		equal(t, "phase", r.phone.now().state.Phase, operator.Speaking)
		r.emit(engine.Output{Interrupted: true})
		equal(t, "flushes", r.phone.now().flushes, 1)
		equal(t, "phase", r.phone.now().state.Phase, operator.Listening)
	})
}

func TestHalfDuplex(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		equal(t, "barge-in", r.connections()[0].BargeIn, false)
		r.speak("Three seconds")
		for _, want := range []int{0, 0, 640} {
			r.wait(1600 * time.Millisecond)
			r.call.Hear(make([]byte, 640))
			equal(t, "bytes heard", r.micBytes(), want)
		}
	}, func(v *config.Voice) { v.BargeIn = false })
}

func TestGoAwayWaitsForAPause(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.speak("Hello")
		r.emit(engine.Output{GoAway: time.Minute})
		r.wait(3 * time.Second)
		equal(t, "connections", len(r.connections()), 1)
		r.emit(engine.Output{Resume: "h1", TurnComplete: true})
		equal(t, "handle", r.connections()[1].Resume, "h1")

		r.emit(engine.Output{SpeechBegan: true}, engine.Output{GoAway: 5 * time.Second})
		r.wait(4500 * time.Millisecond)
		equal(t, "connections", len(r.connections()), 3)
	})
}

func TestASilentModelIsRedialled(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.result("r1", "Done.")
		r.told("Done.")
		r.wait(13 * time.Second)
		equal(t, "connections", len(r.connections()), 2)
		r.told("Done.")
		r.say("It is done.")

		// Sound that gets no reaction costs one link, since it may be only noise.
		noise := func(seconds int) {
			for range seconds {
				r.call.Hear(geminitest.Tone(time.Second, engine.MicRate))
				r.wait(time.Second)
			}
		}
		noise(15)
		r.told(sayItAgain)
		r.say("Pardon?")
		noise(45)
		equal(t, "connections", len(r.connections()), 3)
		r.told()
	})
}

func TestSpeechDuringAReconnectIsKept(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.drop(io.EOF, io.EOF)
		r.call.Hear(make([]byte, 640))
		equal(t, "bytes heard", r.micBytes(), 0)
		equal(t, "phase", r.phone.now().state.Phase, operator.Thinking)
		r.wait(2 * time.Second)
		equal(t, "bytes heard", r.micBytes(), 640)
	})
}

func TestTheLocalOperatorTakesOverAfterRetries(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.emit(engine.Output{Resume: "h1"})
		r.result("r1", "Done.")
		r.drop(io.EOF, slices.Repeat([]error{io.EOF}, 100)...)
		r.wait(time.Minute)
		var handles []string
		for _, setup := range r.connections()[1:] {
			handles = append(handles, setup.Resume)
		}
		equal(t, "handles offered", strings.Join(handles, ","), "h1,h1,h1,,")
		got := r.phone.now()
		equal(t, "mode", got.state.Mode, operator.ModeLocal)
		equal(t, "spoken", strings.Join(got.spoken, "|"), got.state.Reason+"|Done.")
	})
}

func TestALinkThatKeepsDroppingIsGivenUp(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		for range 6 {
			equal(t, "mode", r.phone.now().state.Mode, operator.ModeGemini)
			r.drop(&engine.Failure{Kind: engine.Refused, Message: "Refused."})
			r.wait(10 * time.Second)
		}
		equal(t, "mode", r.phone.now().state.Mode, operator.ModeLocal)
	})
}

func TestAnIdleCallEndsAndReportsItsCost(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.emit(engine.Output{Tokens: 1, USD: 0.02}, engine.Output{Tokens: 1, USD: 0.03})
		r.session("app", event.Working, true)
		r.wait(20 * time.Minute)
		r.session("app", event.Finished, true)
		r.result("r1", "Done.")
		r.told("Done.")
		r.say("Done.")
		r.wait(179 * time.Second)
		equal(t, "on a call", r.opts.Events.State().OnCall, true)
		r.wait(2 * time.Second)
		<-r.call.Done()
		equal(t, "on a call", r.opts.Events.State().OnCall, false)
		holds(t, r.phone.now().state.Reason, "Nobody spoke", "$0.05")
	})
}

func TestANewCallTakesTheLine(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		first := r.phone
		r.result("r1", "Done.")
		r.told("Done.")
		r.join()
		equal(t, "the first call's phase", first.now().state.Phase, operator.Ended)
		holds(t, first.now().state.Reason, "took the line")
		equal(t, "on a call", r.opts.Events.State().OnCall, true)
		r.told("Done.")
	})
}

func TestCaptions(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.hear("Hello")
		r.hear("there.")
		r.emit(engine.Output{Said: "Hi, "})
		r.say("I am listening.")
		r.overhear("I am listening")
		r.call.Hangup()
		<-r.call.Done()
		equal(t, "captions", strings.Join(r.phone.now().captions, "|"), "you: Hello there.|voxa: Hi, I am listening.")
	})
}

func TestGoodbyeEndsTheCallAfterTheReply(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.hear("Thanks, goodbye.")
		r.speak("Goodbye.")
		equal(t, "phase", r.phone.now().state.Phase, operator.Speaking)
		r.emit(engine.Output{TurnComplete: true})
		r.wait(3 * time.Second)
		equal(t, "phase", r.phone.now().state.Phase, operator.Ended)
	})
}
