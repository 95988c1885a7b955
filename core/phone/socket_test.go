package phone_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"voxa/core/card"
	"voxa/core/event"
	"voxa/core/operator"
	"voxa/core/phone"
	"voxa/core/voxatest"
	"voxa/core/voxatest/geminitest"
	"voxa/core/voxatest/phonetest"
)

func TestBadFramesAreExplainedAndLoseNothingElse(t *testing.T) {
	_, v := start(t)
	p := phonetest.Pair(v).Connect()
	for _, bad := range []struct {
		kind        websocket.MessageType
		frame, want string
	}{
		{websocket.MessageText, `{"type":"say","text":"` + strings.Repeat("x", 3*phone.MaxFrame) + `"}`, "over the limit of 1 MB"},
		{websocket.MessageBinary, strings.Repeat("xx", phone.MaxFrame), "over the limit of 1 MB"},
		{websocket.MessageBinary, "xxx", "half a sample"},
		{websocket.MessageText, `{"type":"say"`, "malformed"},
		{websocket.MessageText, `{"type":"say","id":"a","text":7}`, "malformed"},
		{websocket.MessageText, strings.Repeat("[", 100_000), "malformed"},
		{websocket.MessageText, "\xff", "malformed"},
		{websocket.MessageText, `{"type":"dance"}`, `no message "dance"`},
		{websocket.MessageText, `{"type":"say","text":"hello"}`, "id must be"},
		{websocket.MessageText, `{"type":"say","id":"a/b","text":"hello"}`, "id must be"},
		{websocket.MessageText, `{"type":"call","id":"a","tool":"fly"}`, `no tool "fly"`},
		{websocket.MessageText, `{"type":"heard","id":"a","text":"yes"}`, "not on a call"},
		{websocket.MessageText, `{"type":"subscribe","id":"a","args":{"endpoint":7}}`, "subscription"},
	} {
		voxatest.Must(t, p.Conn.Write(t.Context(), bad.kind, []byte(bad.frame)))
		if got := p.Wait(phone.Reply).Error; !strings.Contains(got, bad.want) || !strings.Contains(got, "; ") {
			t.Errorf("%.40q got %q", bad.frame, got)
		}
	}
	// The page must learn which message was too long, or it would send it for ever.
	if _, err := p.Ask(phone.Up{Type: phone.Answer, Text: strings.Repeat("x", phone.MaxFrame)}); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("a long answer gave %v", err)
	}
	if sessions := p.Call("list_sessions", nil); !sessions.Get("message").Exists() {
		t.Fatalf("afterwards the socket gives %s", sessions)
	}
}

func TestAnAnswerIsCarriedOutOnce(t *testing.T) {
	d, v := start(t)
	var runs atomic.Int32
	began, finish := make(chan struct{}), make(chan struct{})
	asked := d.Cards.Open(event.Card{Kind: event.CardConfirm}, func(context.Context, card.Answer, card.Person) (string, error) {
		runs.Add(1)
		close(began)
		<-finish
		return "Carried out.", nil
	})
	device := phonetest.Pair(v)
	first, tap := device.Connect(), phone.Up{Type: phone.Answer, ID: "tap", Card: asked.ID, Options: []string{event.Yes}}
	if cards := first.State().Cards; len(cards) != 1 {
		t.Fatalf("the first snapshot has %v", cards)
	}
	voxatest.Must(t, first.Send(tap))
	<-began
	first.Drop()

	second := device.Connect()
	voxatest.Must(t, second.Send(tap))
	if _, err := phonetest.Pair(v).Connect().Ask(tap); err == nil || !strings.Contains(err.Error(), "stale") {
		t.Fatalf("another phone's tap gave %v", err)
	}
	close(finish)
	during := second.Wait(phone.Reply)
	after, err := second.Ask(tap)
	if during.Text != "Carried out." || after.Text != during.Text || err != nil || runs.Load() != 1 {
		t.Fatalf("%d runs; the replies were %+v and %+v", runs.Load(), during, after)
	}
}

func TestLateWordsAnswerOnlyACardThatWasSeen(t *testing.T) {
	d, v := start(t)
	answers := make(chan card.Answer, 10)
	asked := d.Cards.Open(event.Card{Kind: event.CardConfirm, Options: card.YesNo("Relaunch", "Leave it")}, func(_ context.Context, a card.Answer, _ card.Person) (string, error) {
		answers <- a
		return "", nil
	})
	p := phonetest.Pair(v).Connect()
	for _, text := range []string{"yes", "go ahead", "Relaunch", "نعم", "no"} {
		if _, err := p.Ask(phone.Up{Type: phone.Say, Text: text, Seen: &phone.Seen{}}); err == nil || !strings.Contains(err.Error(), "a new card came up") {
			t.Errorf("%q gave %v", text, err)
		}
	}
	if _, err := p.Ask(phone.Up{Type: phone.Say, Text: "list my sessions", Seen: &phone.Seen{}}); err != nil || len(answers) > 0 {
		t.Fatalf("other words gave %v, with %d answers so far", err, len(answers))
	}
	if _, err := p.Ask(phone.Up{Type: phone.Say, Text: "yes", Seen: &phone.Seen{Cards: []string{"closed", asked.ID}}}); err == nil || !strings.Contains(err.Error(), "a card closed") {
		t.Fatalf("a yes that may have been for a closed card gave %v", err)
	}
	if _, err := p.Ask(phone.Up{Type: phone.Say, Text: "yes", Seen: &phone.Seen{Cards: []string{asked.ID}}}); err != nil || len(answers) != 1 {
		t.Fatalf("a yes to the card that was seen gave %v", err)
	}
}

func TestWordsKeepTheirOrderAndTheirSessionAcrossARestart(t *testing.T) {
	v := voxatest.NewHome(t).Start()
	first, _ := v.Open("first")
	device := phonetest.Pair(v)
	p := device.Connect()
	words := []phone.Up{{Type: phone.Say, ID: "a", Text: "paint the fence"}, {Type: phone.Say, ID: "b", Text: "paint the gate"}, {Type: phone.Say, ID: "c", Text: "paint the shed"}}
	for _, up := range words {
		voxatest.Must(t, p.Send(up))
	}
	for range words {
		p.Event(event.TypeResult)
	}
	v.Kill()

	v = v.Start()
	device.Origin = phonetest.Origin(v)
	p = device.Connect()
	for _, up := range words {
		if reply, err := p.Ask(up); err != nil || reply.Tool == "" {
			t.Fatalf("%q again gave %+v, %v", up.Text, reply, err)
		}
	}
	second, _ := v.Open("second")
	_, err := p.Ask(phone.Up{Type: phone.Say, Text: "paint the door", Seen: &phone.Seen{Session: first}})
	if err == nil || !strings.Contains(err.Error(), "changed to second") {
		t.Fatalf("words for the first session gave %v", err)
	}
	// Words follow the words before them to another session.
	for _, text := range []string{"switch to first", "paint the roof"} {
		_, err := p.Ask(phone.Up{Type: phone.Say, Text: text, Seen: &phone.Seen{Session: second, Behind: text != "switch to first"}})
		voxatest.Must(t, err)
	}
	v.Events.Wait(event.TypeResult, func(e event.Event) bool { return e.Session == first && strings.Contains(e.Text, "roof") })
	if got := strings.Join(v.Model.Prompts(), ", "); got != "paint the fence, paint the gate, paint the shed, paint the roof" {
		t.Fatalf("the model was asked: %s", got)
	}
}

func TestAStalledPhoneHoldsUpNobody(t *testing.T) {
	d, v := start(t)
	_, err := phonetest.Pair(v).DialRaw()
	voxatest.Must(t, err)
	p := phonetest.Pair(v).Connect()
	// First more than a socket's buffers hold, and then more than the bus keeps for a reader.
	for i := range 24 + 2*event.Backlog {
		text := "x"
		if i < 24 {
			text = strings.Repeat(text, 256<<10)
		}
		d.Events.Publish(event.Event{Type: event.TypeOutput, Text: text})
		p.Event(event.TypeOutput)
	}
	stalled := d.Pairing.Devices()[0]
	_, err = d.Pairing.Revoke(stalled.ID)
	if voxatest.Must(t, err); !stalled.Online {
		t.Fatal("the stalled phone was not connected")
	}
}

func TestOnePhoneHasTheLineAndRevokingCutsIt(t *testing.T) {
	gemini := geminitest.New(t)
	d, v := start(t, gemini.Env()...)
	first, second := phonetest.Pair(v).Connect(), phonetest.Pair(v).Connect()
	first.Join()
	taken := gemini.Accept()
	second.Join()
	first.Wait(phone.Line, func(m phone.Down) bool { return m.Line.Phase == operator.Ended && m.Line.Reason != "" })
	taken.WaitClosed()

	model := gemini.Accept()
	second.Wait(phone.Line, func(m phone.Down) bool { return m.Line.Phase == operator.Listening })
	voxatest.Must(t, errors.Join(first.Talk(bytes.Repeat([]byte{1}, 640)), second.Talk(bytes.Repeat([]byte{2}, 640))))
	model.WaitAudio(640)
	speech := model.Say("Hello.")
	voxatest.Eventually(t, "the speech has come", func() bool { return bytes.Equal(second.Speech(), speech) })
	if len(first.Speech()) > 0 || bytes.Contains(model.Audio(), []byte{1}) {
		t.Fatal("the phone that lost the line is still on it")
	}

	_, err := d.Pairing.Revoke(second.Hello.Device)
	if voxatest.Must(t, err); second.Closed() != phone.CloseUnpaired {
		t.Fatal("the page was not told why")
	}
	model.WaitClosed()
	first.Call("list_sessions", nil)
}
