package gemini

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"voxa/core/operator/engine"
	"voxa/core/voxatest"
	"voxa/core/voxatest/geminitest"
)

func fakeEngine(t *testing.T) (Engine, *geminitest.Server) {
	fake := geminitest.New(t)
	return Engine{Key: geminitest.Key, Model: geminitest.Model, URL: fake.URL}, fake
}

func TestEachFailureIsExplained(t *testing.T) {
	for name, c := range map[string]struct {
		key, model, resume string
		refusal            geminitest.Refusal
		kind               engine.Kind
		cure               string
	}{
		"a bad key":       {key: "wrong", kind: engine.Fatal, cure: "GEMINI_API_KEY"},
		"a retired model": {model: "gemini-2.0-flash-live-001", kind: engine.Fatal, cure: "gemini_model"},
		"spent quota":     {refusal: geminitest.Refusal{Code: 1011, Reason: "You exceeded your current quota"}, kind: engine.Fatal, cure: "quota"},
		"a blocked place": {refusal: geminitest.Refusal{Code: 1007, Reason: "User location is not supported for the API use."}, kind: engine.Fatal, cure: "region"},
		"an old handle":   {resume: "old", kind: engine.Refused, cure: "settings"},
		"a server fault":  {refusal: geminitest.Refusal{Code: 1011, Reason: "Internal error encountered."}, kind: engine.Lost, cure: "call again"},
		"a rate limit":    {refusal: geminitest.Refusal{Status: 429}, kind: engine.Lost, cure: "rate limit"},
	} {
		t.Run(name, func(t *testing.T) {
			e, fake := fakeEngine(t)
			e.Key, e.Model = cmp.Or(c.key, e.Key), cmp.Or(c.model, e.Model)
			fake.Refuse(c.refusal)
			_, err := e.Connect(t.Context(), engine.Setup{Prompt: "p", Resume: c.resume})
			if failure, is := errors.AsType[*engine.Failure](err); !is || failure.Kind != c.kind || !strings.Contains(failure.Message, c.cure) {
				t.Fatalf("got %#v", err)
			}
		})
	}
}

func TestConnectEndsWithItsContext(t *testing.T) {
	e, fake := fakeEngine(t)
	fake.Refuse(geminitest.Refusal{Hang: true})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := e.Connect(ctx, engine.Setup{Prompt: "p"}); err == nil {
		t.Fatal("connected to a server that never answered")
	}
}

func TestAStalledLinkIsLost(t *testing.T) {
	for name, use := range map[string]func(*link) error{
		"nothing is said": func(l *link) error {
			l.readTimeout = 50 * time.Millisecond
			_, err := l.Receive()
			return err
		},
		"nothing is read": func(l *link) error {
			l.writeTimeout = time.Second
			return l.Send(engine.Input{Audio: make([]byte, 256<<10)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, fake := fakeEngine(t)
			made, err := e.Connect(t.Context(), engine.Setup{Prompt: "p"})
			voxatest.Must(t, err)
			fake.Accept().OnAudio(func([]byte) { <-t.Context().Done() })
			rescue := time.AfterFunc(voxatest.Patience, func() { _ = made.Close() })
			for err == nil {
				err = use(made.(*link))
			}
			if failure, is := errors.AsType[*engine.Failure](err); !rescue.Stop() || !is || failure.Kind != engine.Lost {
				t.Fatalf("the link did not give up by itself: %v", err)
			}
		})
	}
}

func TestALink(t *testing.T) {
	e, fake := fakeEngine(t)
	link, err := e.Connect(t.Context(), engine.Setup{Prompt: "p", Tools: []engine.Tool{{Name: "pick", Schema: []byte(
		`{"type":"object","additionalProperties":false,"properties":{"all":{"type":["null","array"],"items":{"type":"string"}}}}`)}}})
	voxatest.Must(t, err)
	defer link.Close()
	model := fake.Accept()
	if got := model.Setup.Get("realtimeInputConfig.activityHandling").Str; got != "NO_INTERRUPTION" {
		t.Errorf("without barge-in, activity handling is %q", got)
	}

	var senders sync.WaitGroup
	for range 20 {
		senders.Go(func() { _ = link.Send(engine.Input{Audio: make([]byte, 640)}) })
	}
	senders.Wait()
	model.WaitAudio(20 * 640)

	model.Hear("one")
	model.Call("pick", nil)
	model.GoAway(1500 * time.Millisecond)
	model.Hear("two")
	model.Say("Hi")
	var story []string
	for out := (engine.Output{}); !out.TurnComplete; {
		out, err = link.Receive()
		voxatest.Must(t, err)
		for what, happened := range map[string]bool{
			"began": out.SpeechBegan, "ended": out.SpeechEnded, out.Heard: out.Heard != "", "call": out.Calls != nil, "handle": out.Resume != "",
			"go": out.GoAway == 1500*time.Millisecond, "audio": engine.Length(out.Audio, engine.SpeakerRate) == geminitest.SpeechLength,
			"said": out.Said == "Hi", "generated": out.Generated, "paid": math.Abs(out.USD-geminitest.TurnUSD) < 1e-9,
		} {
			if happened {
				story = append(story, what)
			}
		}
	}
	if got, want := strings.Join(story, " "), "handle began one ended call go began two ended audio said generated paid"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
