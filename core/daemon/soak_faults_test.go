package daemon_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"voxa/core/phone"
	"voxa/core/voxatest"
	"voxa/core/voxatest/geminitest"
	"voxa/core/voxatest/phonetest"
)

// link is a phone's connection, which can be dropped or stalled. Like the page, it
// reconnects and sends each message again under the same id.
type link struct {
	device  phonetest.Device
	stalled atomic.Bool
	mu      sync.Mutex
	phone   *phonetest.Phone
}

// stallable loses whatever is written to it during a stall.
type stallable struct {
	net.Conn
	stalled *atomic.Bool
}

func (s stallable) Write(p []byte) (int, error) {
	if s.stalled.Load() {
		return len(p), nil
	}
	return s.Conn.Write(p)
}

func (l *link) route(device *phonetest.Device) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.device = *device
	l.device.Client = &http.Client{Transport: &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := (&net.Dialer{}).DialContext(ctx, network, address)
		return stallable{conn, &l.stalled}, err
	}}}
}

func (l *link) ask(up phone.Up) (err error) {
	for deadline := time.Now().Add(voxatest.Patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		l.mu.Lock()
		if l.phone == nil && !l.stalled.Load() { // a lost handshake would hold the lock until the daemon gave up on it
			device := l.device
			l.phone, _ = device.Dial()
		}
		current := l.phone
		l.mu.Unlock()
		if current == nil {
			continue
		}
		if _, err = current.Ask(up); !errors.Is(err, phonetest.ErrDropped) {
			break
		}
		l.mu.Lock()
		if l.phone == current {
			l.phone = nil
		}
		l.mu.Unlock()
	}
	return err
}

// drop ends the connection, after a stall of the given length.
func (l *link) drop(stall time.Duration) {
	l.mu.Lock()
	current := l.phone
	l.stalled.Store(current != nil && stall > 0)
	l.mu.Unlock()
	if current != nil {
		time.Sleep(stall)
		l.stalled.Store(false)
		current.Drop()
	}
}

type spokenRequest struct {
	text, session string
	// request gets Voxa's id for it, or "" if it was refused.
	request chan<- string
}

// troublemaker breaks things. It also holds the call and plays Gemini, so that it knows what was spoken.
type troublemaker struct {
	*soak
	random *rand.Rand
	model  *geminitest.Conn
	// answered counts the tellings on this connection that Gemini has spoken.
	answered, faults int
}

func (t *troublemaker) join() {
	t.device.Connect().Join()
	t.accept()
}

func (t *troublemaker) accept() {
	if t.model != nil {
		// A telling can cross Gemini's reply to the person, which then passes for its own.
		t.mu.Lock()
		for _, result := range resultText.FindAllString(strings.Join(t.model.Tellings()[t.answered:], " "), -1) {
			t.handed[result] = true
		}
		t.mu.Unlock()
	}
	t.model, t.answered = t.gemini.Accept(), 0
}

var (
	resultText = regexp.MustCompile(`Check \d+ is in\.`)
	// A new call spells out only the last few of the results that it missed.
	foldedResults = regexp.MustCompile(`There are (\d+) results; here are the last (\d+)`)
)

func (t *troublemaker) speak() {
	for _, telling := range t.model.Tellings()[t.answered:] {
		t.model.Say("Here is the news.")
		t.answered++
		t.mu.Lock()
		for _, result := range resultText.FindAllString(telling, -1) {
			t.said[result] = append(t.said[result], fmt.Sprintf("at %s, after %d faults, in telling %d", time.Now().Format("05.000"), t.faults, t.answered))
		}
		if numbers := foldedResults.FindStringSubmatch(telling); numbers != nil {
			all, _ := strconv.Atoi(numbers[1])
			spelled, _ := strconv.Atoi(numbers[2])
			t.counts["results only counted"] += all - spelled
		}
		t.mu.Unlock()
	}
}

func (t *troublemaker) run(done <-chan struct{}, killDaemon bool) {
	for due := time.Now(); ; t.speak() {
		select {
		case <-done:
			return
		case spoken := <-t.spoken:
			t.speak()
			t.model.Hear(fmt.Sprintf("in %s, %s", spoken.session, spoken.text))
			response := t.model.Use("send_to_claude", args{"text": spoken.text, "target": spoken.session})
			t.model.Say("Right.")
			time.Sleep(geminitest.SpeechLength / 2)
			if response.Get("request").Str == "" {
				t.count("refused by voice")
				t.t.Logf("by voice: %s", response)
			}
			spoken.request <- response.Get("request").Str
		case <-time.After(10 * time.Millisecond):
		}
		if time.Now().After(due) {
			t.speak()
			t.breakSomething(killDaemon)
			due = time.Now().Add(time.Duration(200+t.random.IntN(2000)) * time.Millisecond)
		}
	}
}

// breakSomething takes the faults in turn, so that a short run has them all.
func (t *troublemaker) breakSomething(killDaemon bool) {
	t.faults++
	switch fault := t.faults % 5; {
	case fault%2 == 0 && fault > 0 && killDaemon:
		t.count("daemon killed")
		time.Sleep(settle)
		t.daemon.Kill()
		time.Sleep(time.Duration(t.random.IntN(800)) * time.Millisecond)
		t.daemon = t.Start()
		t.device.Origin = phonetest.Origin(t.daemon)
		t.link.route(t.device)
		t.join()
	case fault == 1:
		t.count("link stalled")
		t.link.drop(500 * time.Millisecond)
	case fault == 3:
		t.count("Gemini broken")
		time.Sleep(settle)
		if t.random.IntN(2) == 0 {
			t.model.Drop()
		} else {
			t.model.Close(websocket.StatusInternalError, "Internal error encountered.")
		}
		t.accept()
	default:
		t.count("link dropped")
		t.link.drop(0)
	}
}

// settle lets speech that Gemini has just sent be played, since what was cut off is rightly told again.
const settle = 600 * time.Millisecond

// hearOut goes on with the call until the operator has nothing more to tell.
func (t *troublemaker) hearOut() {
	for quiet := time.Now(); time.Since(quiet) < 3*time.Second; time.Sleep(20 * time.Millisecond) {
		before := t.answered
		if t.speak(); t.answered != before {
			quiet = time.Now()
		}
	}
}
