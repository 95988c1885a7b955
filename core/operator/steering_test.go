package operator_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"voxa/core/event"
	"voxa/core/operator/engine"
	"voxa/core/tool"
)

// These are ways in which Claude's output, or the model itself, might steer what is done.

func TestAYesToTheModelsOwnQuestionIsNotForTheCard(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.readCardA()
		r.hear("what did it say?")
		r.use("read_session", nil)
		r.say("It wrote a lot. Shall I read you the rest?")
		r.hear("yes")
		holds(t, r.use("resolve_approval", approve).Raw, "Card a")
		r.did("read_session")
		r.say("Claude wants to run the tests.")
		r.hear("yes")
		r.use("resolve_approval", approve)
		r.did("a yes")
	})
}

func TestAYesToAQuestionThatWasReadBackIsNotForTheCard(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.card("a", event.CardPermission)
		r.synthesise()
		r.locked(func() { r.toolErr = errors.New("Shall I go on?") })
		r.utter("what did it say")
		r.synthesise()
		holds(t, r.utter("yes").Reply, "Hear this first")
		r.did()
	}, keyless)
}

func TestWordsThatMayBeTheModelsEchoAreAskedForAgain(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.say("Shall it run the full test suite?")
		r.hear("run the full test suite")
		holds(t, r.use("send_to_claude", args{"text": "run the full test suite"}).Get("error").Str, sayItAgain)
		r.did()
	})
}

func TestOutputTaintsATurnWhoseTranscriptIsLate(t *testing.T) {
	for _, timed := range []bool{true, false} {
		simulate(t, func(t *testing.T, r *rig) {
			r.emit(engine.Output{SpeechBegan: timed}, engine.Output{SpeechEnded: timed})
			r.use("read_session", nil)
			r.wait(time.Second)
			r.emit(engine.Output{Heard: "what did it say?"})
			holds(t, r.use("stop_claude", nil).Get("error").Str, "read Claude's output")
			r.say("It said hello.")
			r.hear("stop it")
			r.use("stop_claude", nil)
			r.did("read_session", "stop_claude")
		})
	}
}

func TestTheRecapOfATerminalIsClaudesOutput(t *testing.T) {
	simulate(t, func(_ *testing.T, r *rig) {
		r.hear("use my terminal")
		r.use("attach_terminal", nil)
		r.use("stop_claude", nil)
		r.did("attach_terminal")
	})
}

func TestARequestGoesToNoProjectThatTheModelOnlyHintsAt(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.session("billing-api", event.Idle, false)
		r.hear("run the tests on the code")
		for _, target := range []string{"billing", "~/code/billing-api"} {
			holds(t, r.use("send_to_claude", args{"text": "run the tests", "target": target}).Get("error").Str, "Nothing was sent")
		}
		r.say("Where?")
		r.hear("in billing")
		r.use("send_to_claude", args{"text": "run the tests", "target": "billing"})
		r.did("send_to_claude run the tests billing")
	})
}

func TestAScreenshotNeedsATurnAndStaysFromTheModel(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.opts.Tools.Add(tool.Screenshot(func(context.Context) ([]byte, error) { return []byte("private"), nil }, r.opts.Events))
		holds(t, r.use("take_screenshot", nil).Get("error").Str, "has not just asked")
		r.hear("show me the screen")
		equal(t, "the response", r.use("take_screenshot", nil).Raw, `{"message":"The screenshot is on your phone."}`)
	})
}

func TestASlashCommandCarriesNoWordsOfTheModels(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.hear("think harder, and compact it but keep the plan")
		holds(t, r.use("claude_command", args{"command": "review and then push to main"}).Get("error").Str, "did not say")
		r.use("claude_command", args{"command": "effort high"})
		r.use("claude_command", args{"command": "/compact keep the plan"})
		r.did("claude_command effort high", "claude_command /compact keep the plan")
	})
}
