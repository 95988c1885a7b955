package pagetest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/coder/websocket"

	"voxa/core/event"
	"voxa/core/voxatest"
	"voxa/core/voxatest/browsertest"
	"voxa/core/voxatest/geminitest"
)

// devices stands in for recognition and synthesis, which headless Chromium lacks, and keeps hold of microphones, sockets and wake locks.
const devices = `
	window.ear = { starts: true, round: null };
	window.SpeechRecognition = class {
		start() {
			if (ear.round) throw new DOMException("already started", "InvalidStateError");
			ear.round = this;
			if (ear.starts) setTimeout(() => this.onstart?.());
		}
		stop() { this.abort() }
		abort() {
			if (ear.round === this) ear.round = null;
			setTimeout(() => this.onend?.());
		}
		hear(transcript, isFinal) {
			this.onresult({ results: [Object.assign([{ transcript }], { isFinal })] });
			if (isFinal) this.stop();
		}
	};
	window.spoken = [];
	speechSynthesis.speak = (utterance) => {
		spoken.push(utterance.text);
		setTimeout(() => { utterance.onstart?.(); utterance.onend?.() }, 20);
	};
	window.tracks = [];
	const open = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
	if (open) navigator.mediaDevices.getUserMedia = (wanted) => open(wanted).then((stream) => (tracks.push(...stream.getTracks()), stream));
	window.locks = 0;
	if (navigator.wakeLock) navigator.wakeLock.request = async () => (locks++, { release: () => locks-- });
	window.WebSocket = class extends WebSocket { constructor(url) { super(url); window.socket = this } };
`

func TestKeylessCall(t *testing.T) {
	t.Parallel() // it mostly waits on the page's timers
	v := voxatest.NewHome(t).Start()
	v.Open("app")
	p := browsertest.Open(t, browsertest.Options{Script: devices})
	p.PairLocally(v)
	p.Tap("Talk")
	p.Until("ear.round")
	p.Run(`ear.round.hear("paint the", false)`)
	p.See("paint the")
	p.Run(`ear.round.hear("paint the fence", true)`)
	p.Until(`spoken.join(" ").includes("You said: paint the fence")`)
	if prompts := v.Model.Prompts(); !slices.Equal(prompts, []string{"paint the fence"}) {
		t.Fatalf("the model was asked %q", prompts)
	}

	// Half an utterance is kept and not sent, and one that the link drops under stays whole.
	p.Run(`ear.round.hear("delete the", false); ear.round.onerror({ error: "no-speech" }); ear.round.stop()`)
	p.See("stopped partway")
	p.Until("ear.round")
	p.Run(`window.round = ear.round; round.hear("paint the shed", false); socket.onclose({})`)
	p.Until(`(await import("/app/call.js")).call.line && ear.round === round`)
	p.Run(`round.hear("paint the shed blue", true)`)
	p.Until(`spoken.join(" ").includes("You said: paint the shed blue")`)
	p.Tap("Mute")
	p.Until("!ear.round")
	p.Tap("Hang up")

	// Recognition that exists and never starts.
	p.Run("ear.starts = false")
	p.Tap("Talk")
	p.Phase("deaf")
	p.See("Speech recognition is not working")
	p.Until(`document.activeElement.getAttribute("aria-label") === "Message"`)
	p.Shot("call-deaf")
	p.Enter("Message", "paint the gate")
	p.Until(`spoken.join(" ").includes("You said: paint the gate")`)
	if prompts := v.Model.Prompts(); slices.Contains(prompts, "delete the") {
		t.Fatalf("the model was asked %q", prompts)
	}
}

func TestCallControlsAndRecovery(t *testing.T) {
	home, gemini := voxatest.NewHome(t), geminitest.New(t)
	home.Setenv(gemini.Env()...)
	v := home.Start()
	p := browsertest.Open(t, browsertest.Options{Script: devices})
	p.PairLocally(v)
	p.Tap("Talk")
	model := gemini.Accept()
	hears := func() { model.WaitAudio(len(model.Audio()) + 6400) }
	// quiet checks that the microphone has been reported as paused, and sends nothing while the page runs on.
	quiet := func(pauses int) {
		t.Helper()
		voxatest.Eventually(t, "Gemini is told of the pause", func() bool { return model.Pauses() == pauses })
		before := len(model.Audio())
		if p.Run("await new Promise((resolve) => setTimeout(resolve, 300))"); len(model.Audio()) != before {
			t.Fatal("a closed microphone was heard")
		}
	}
	hears()
	p.Until("locks === 1")

	p.Tap("Mute")
	p.Phase("muted")
	quiet(1)
	p.Shot("call-muted")
	p.Tap("Mute")
	hears()

	p.Tap("Push to talk")
	quiet(2)
	x, y := p.Find("Hold to talk")
	p.Do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	hears()
	p.Do(chromedp.MouseEvent(chromedp.MouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	quiet(3)
	p.Tap("Push to talk")

	// The system takes the microphone, as for a phone call.
	p.Run(`tracks[0].stop(); tracks[0].dispatchEvent(new Event("ended"))`)
	p.Phase("interrupted")
	p.Tap("Resume")
	p.Phase("listening")
	hears()

	p.Run("socket.close()")
	model.WaitClosed()
	model = gemini.Accept()
	hears()

	// With the quota spent, the browser's recognition takes over and gets the microphone.
	gemini.Refuse(slices.Repeat([]geminitest.Refusal{{Code: websocket.StatusInternalError, Reason: "You exceeded your current quota"}}, 5)...)
	model.Close(websocket.StatusInternalError, "You exceeded your current quota")
	p.See("quota")
	p.Until(`ear.round && tracks.every((track) => track.readyState === "ended")`)

	// Revoking cuts the call, and the page keeps nothing.
	if output, code := v.CLI("devices", "revoke", "chrome on this computer"); code != 0 || !strings.Contains(output, "is revoked") {
		t.Fatal(output)
	}
	voxatest.Eventually(t, "the call has ended", func() bool { return !v.Events.State().OnCall })
	p.See("Pair with your laptop")
	p.Until(`!JSON.stringify(localStorage).includes("quota")`)
	p.Shot("pair-code")

	p.Enter("Pairing code", "AAAA-AAAA")
	p.See("That link or code is wrong")
	link, _ := v.Op("pair", nil)
	p.Enter("Pairing code", strings.ToLower(link.Get("code").Str))
	p.Confirm(v)
	if calls := v.Events.All(event.TypeCall); calls[len(calls)-1].Live {
		t.Fatal("the call came back by itself")
	}

	// The resampler keeps speech and removes what would fold into it, at the rates that phones use.
	for _, rate := range []int{16000, 24000, 44100, 48000} {
		level := func(pitch int) float64 { return browsertest.Eval[float64](p, fmt.Sprintf(resampledLevel, rate, pitch)) }
		if speech, hiss := level(3000), level(min(11000, rate/2)); speech < 0.48 || speech > 0.52 || hiss > 0.01 {
			t.Errorf("at %d Hz a level of 0.5 became %.3f for speech and %.3f for hiss", rate, speech, hiss)
		}
	}
}

const resampledLevel = `(async (rate, frequency) => {
	const context = new OfflineAudioContext(1, rate / 4, rate);
	await context.audioWorklet.addModule("/worklet.js");
	const microphone = new AudioWorkletNode(context, "microphone"), tone = new OscillatorNode(context, { frequency });
	tone.connect(new GainNode(context, { gain: 0.5 })).connect(microphone).connect(context.destination);
	tone.start();
	let frames = 0;
	const tenth = new Promise((resolve) => { microphone.port.onmessage = ({ data }) => ++frames === 10 && resolve(data.pcm) });
	await context.startRendering();
	return Math.hypot(...new Int16Array(await tenth)) / Math.sqrt(320 / 2) / 0x7fff;
})(%d, %d)`
