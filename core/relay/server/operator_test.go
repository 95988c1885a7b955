package server_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"voxa/core/operator/engine"
	"voxa/core/relay"
	"voxa/core/relay/relaytest"
	"voxa/core/voxatest"
	"voxa/core/voxatest/geminitest"
)

var setup = engine.Setup{Prompt: "Relay.", Tools: []engine.Tool{{
	Name: "get_cost", Description: "Says the cost.", Schema: json.RawMessage(`{"type":"object","properties":{"target":{"type":"string"}}}`),
}}}

func (m *mac) call() (engine.Link, error) { return (*m.hosted.Load()).Connect(m.t.Context(), setup) }

func wantFatal(t *testing.T, err error, phrase string) {
	t.Helper()
	wantError(t, err, phrase)
	if failure, _ := errors.AsType[*engine.Failure](err); failure == nil || failure.Kind != engine.Fatal {
		t.Fatalf("%v is not fatal", err)
	}
}

func TestAHostedCallCarriesAudioAndToolsAndIsMetered(t *testing.T) {
	t.Parallel()
	gemini := geminitest.New(t)
	r := relaytest.Start(t, 1, relaytest.Hosting(gemini)...)
	ada := joinedMac(t, r, "ada")
	link, err := ada.call()
	voxatest.Must(t, err)
	model := gemini.Accept()

	tone := geminitest.Tone(40*time.Millisecond, engine.MicRate)
	voxatest.Must(t, link.Send(engine.Input{Audio: tone}))
	if heard := model.WaitAudio(len(tone)); !bytes.Equal(heard, tone) {
		t.Error("the audio changed on its way")
	}
	id := model.Call("get_cost", map[string]any{"target": "api"})
	var output engine.Output
	for len(output.Calls) == 0 {
		output, err = link.Receive()
		voxatest.Must(t, err)
	}
	call := output.Calls[0]
	voxatest.Must(t, link.Send(engine.Input{Result: &engine.ToolResult{ID: call.ID, Name: call.Name, Response: call.Args}}))
	if response := model.Response(id); !strings.Contains(response.Raw, "api") {
		t.Error(response.Raw)
	}

	if usage := ada.Status(t.Context()).Usage; usage == nil || usage.UsedSeconds != 60 || usage.QuotaSeconds != 300*60 {
		t.Errorf("during the call, the usage is %+v", usage)
	}
	_ = link.Close()
	model.WaitClosed()
	r.Nodes[0].Await("voxa_relay_hosted_calls", 0)
	if usage := ada.Status(t.Context()).Usage; usage == nil || usage.UsedSeconds >= 60 {
		t.Errorf("the rest of the minute was not refunded: %+v", usage)
	}
}

func TestTheQuotaEndsACallAndFollowsTheLaptopToAnotherNode(t *testing.T) {
	t.Parallel()
	r := relaytest.Start(t, 2, append(relaytest.Hosting(geminitest.New(t)), "VOXA_RELAY_QUOTA_MINUTES=0.01")...)
	ada := joinedMac(t, r, "ada")
	link, err := ada.call()
	for err == nil {
		_, err = link.Receive()
	}
	wantFatal(t, err, "0.01 minutes of hosted voice are used up")

	r.Route(r.Nodes[1], r.Nodes[1])
	r.Nodes[0].Kill()
	r.Nodes[1].Await("voxa_relay_laptops", 1)
	ada.await(relay.StateReady)
	_, err = ada.call()
	wantFatal(t, err, "used up")
	if calls := r.Nodes[1].Metric("voxa_relay_hosted_seconds_total"); calls != 0 {
		t.Errorf("the other node hosted %v seconds", calls)
	}
	ada.awaitReachable()
}

func TestARelayHearsNoCallThatWasNotAgreedAtJoining(t *testing.T) {
	t.Parallel()
	r := relaytest.Start(t, 1)
	ada, invite := newMac(t, r, "ada"), r.Nodes[0].Invite("ada").String()
	_, err := ada.Join(t.Context(), invite, true)
	voxatest.Must(t, err)

	r.Nodes[0].Kill()
	env := append(relaytest.Hosting(geminitest.New(t)), "VOXA_RELAY_GEMINI_KEY=wrong")
	node := relaytest.StartNode(t, r.Nodes[0].Data, append(env, r.Env...)...)
	r.Route(node, node)
	voxatest.Eventually(t, "the offer is seen", func() bool { return ada.Status(t.Context()).Operator == relay.OperatorOffered })
	for _, accept := range []bool{false, true} {
		if *ada.hosted.Load() != nil {
			t.Fatal("the hosted model is in use")
		}
		_, err = ada.Join(t.Context(), invite, accept)
		voxatest.Must(t, err)
	}
	_, err = ada.call()
	wantFatal(t, err, "tell the relay's owner")
}

// The relay is then blocked in a write, since the laptop has stopped reading.
func TestAHangUpInTheMiddleOfSpeechStopsTheMeterAndFreesTheLine(t *testing.T) {
	t.Parallel()
	const window, moreThanALaptopMayHold = 256 << 10, 5
	gemini := geminitest.New(t)
	r := relaytest.Start(t, 1, relaytest.Hosting(gemini)...)
	ada, node, speech := joinedMac(t, r, "ada"), r.Nodes[0], make([]byte, window)
	sent := func() float64 { return node.Metric(`voxa_relay_bytes_total{direction="to_laptop"}`) }
	for range moreThanALaptopMayHold {
		link, err := ada.call()
		voxatest.Must(t, err)
		before := sent()
		gemini.Accept().Play(speech)
		voxatest.Eventually(t, "the stream is nearly full", func() bool { return sent()-before > window*0.9 })
		_ = link.Close()
		node.Await("voxa_relay_hosted_calls", 0)
	}
	if usage := ada.Status(t.Context()).Usage; usage == nil || float64(usage.UsedSeconds) > node.Metric("voxa_relay_hosted_seconds_total")+30 {
		t.Errorf("the calls were not refunded: %+v", usage)
	}
}
