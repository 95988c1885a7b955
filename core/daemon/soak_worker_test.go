package daemon_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"voxa/core/claude"
	"voxa/core/control"
	"voxa/core/event"
	"voxa/core/phone"
	"voxa/core/proc"
	"voxa/core/voxatest"
)

// worker is a person who works in one session: managed, or in every other case attached.
type worker struct {
	*soak
	number           int
	random           *rand.Rand
	session, dir     string
	conversation     string
	pane             voxatest.Pane
	pid, generations int
}

func (w *worker) chance(percent int) bool { return w.random.IntN(100) < percent }

// op repeats an operation until some daemon has answered it.
func (w *worker) op(name string, arguments args) (result gjson.Result, err error) {
	voxatest.Eventually(w.t, "a daemon answers", func() bool {
		var reply json.RawMessage
		err = control.Call(w.t.Context(), w.socket, name, arguments, &reply)
		result = gjson.ParseBytes(reply)
		_, refused := errors.AsType[control.RemoteError](err)
		return err == nil || (refused && !strings.Contains(err.Error(), "Voxa is stopping"))
	})
	return result, err
}

func (w *worker) findSession() (found event.Session) {
	list, _ := w.op("call", args{"tool": "list_sessions"})
	_ = json.Unmarshal([]byte(list.Get(fmt.Sprintf(`sessions.#(cwd==%q)`, w.dir)).Raw), &found)
	return found
}

func (w *worker) open() {
	w.generations++
	w.dir = w.Project(fmt.Sprintf("app%d-%d", w.number, w.generations))
	tool, arguments := "start_claude_session", args{"path": w.dir}
	if w.number%2 == 1 {
		w.pane = w.OpenClaude("mine", w.dir)
		tool, arguments = "attach_terminal", args{"target": w.dir}
	}
	voxatest.Eventually(w.t, "the session is open", func() bool {
		_, err := w.op("call", args{"tool": tool, "args": arguments})
		return err == nil
	})
	session := w.findSession()
	if w.session = session.ID; session.Kind == event.Managed {
		w.pane = w.PaneOf(session)
	}
	voxatest.Eventually(w.t, "Claude is registered", func() bool {
		i := slices.IndexFunc(w.Processes(), func(p proc.Process) bool {
			w.pid = p.PID
			return p.Name == "claude" && p.Dir() == w.dir
		})
		w.conversation = claude.RegistryIn(w.Path(".claude")).Read(w.pid).Conversation
		return i >= 0 && w.conversation != ""
	})
}

func (w *worker) work(until int) {
	for !w.t.Failed() {
		number := int(w.next.Add(1))
		if number > until {
			w.next.Add(-1)
			return
		}
		w.mu.Lock()
		j := &job{number: len(w.jobs) + 1, conversation: w.conversation, dir: w.dir}
		j.id, j.asks = fmt.Sprint("soak-", j.number), j.number%5 == 0
		w.jobs = append(w.jobs, j)
		w.mu.Unlock()
		w.do(j)
	}
}

func (w *worker) do(j *job) {
	steps := []voxatest.Step{voxatest.Say(j.result())}
	if j.asks {
		steps = slices.Insert(steps, 0, voxatest.Bash("echo ran >> "+j.file()))
	} else if j.killed = w.chance(2) || j.number == 13; j.killed {
		steps[0].Before = make(chan struct{})
	}
	w.Model.On(j.text(), steps...)
	const draft = "a half-typed thought"
	drafting := !j.asks && !j.killed && w.chance(10)
	if drafting {
		w.count("draft left")
		w.pane.Type(draft)
		w.pane.Shows(draft)
	}
	w.dispatch(j)
	if j.killed {
		w.count("Claude killed")
		_ = syscall.Kill(w.pid, syscall.SIGKILL)
	}
	answered, first := "", true
	voxatest.Eventually(w.t, fmt.Sprint("job ", j.number, " is settled"), func() bool {
		w.mu.Lock()
		receipt, cards := w.receipts[j.id], slices.Clone(w.state.Cards)
		w.mu.Unlock()
		for _, c := range cards {
			if c.Session == w.session && c.ID+c.Problem != answered && strings.Contains(strings.ReplaceAll(c.Detail, "\n", ""), j.file()) {
				if w.answer(j, c, first) {
					answered = c.ID + c.Problem
				}
				first = false
			}
		}
		return receipt.Settled()
	})
	switch {
	case j.killed:
		w.open()
	case drafting:
		w.mu.Lock()
		sent := w.receipts[j.id].Reached
		w.mu.Unlock()
		if sent { // or else the draft may still be in Claude's stash
			w.pane.Shows(draft)
		}
		w.pane.Type("\x15")
		voxatest.Eventually(w.t, "the draft is erased", func() bool { return !strings.Contains(w.pane.Screen(), draft) })
	}
}

// dispatch sends a job by one of the four ways, and repeats it under its id as a client would.
func (w *worker) dispatch(j *job) {
	arguments := args{"text": j.text(), "target": w.session}
	raw, _ := json.Marshal(arguments)
	way := []string{"by CLI", "by CLI", "queued", "by phone", "by phone", "by voice"}[w.random.IntN(6)]
	w.count(way)
	voxatest.Eventually(w.t, fmt.Sprint("job ", j.number, " is taken"), func() bool {
		var err error
		switch way {
		case "by CLI":
			_, err = w.op("call", args{"tool": "send_to_claude", "args": arguments, "id": j.id})
		case "queued":
			_, err = w.op("call", args{"tool": "queue_task", "args": arguments, "id": j.id})
		case "by phone":
			if err = w.link.ask(phone.Up{Type: phone.Call, ID: j.id, Tool: "send_to_claude", Args: raw}); err != nil {
				way = "by CLI" // a phone's refusal is final for its id
			}
		default:
			return w.say(j)
		}
		return err == nil || strings.Contains(err.Error(), "not delivered")
	})
}

// say asks by voice. It gives up if the troublemaker, which plays Gemini, has failed.
func (w *worker) say(j *job) bool {
	reply, speak, timeout := make(chan string, 1), w.spoken, time.After(voxatest.Patience)
	for {
		select {
		case speak <- spokenRequest{j.text(), filepath.Base(w.dir), reply}:
			speak = nil
		case id := <-reply:
			j.id = cmp.Or(id, j.id)
			return id != ""
		case <-timeout:
			return false
		}
	}
}

// answer reports whether it was taken. After a restart it is not, until the card has come back.
func (w *worker) answer(j *job, c event.Card, first bool) bool {
	if first {
		j.approved = w.chance(70)
		w.count("cards")
	}
	option := map[bool]string{true: event.Yes, false: event.No}[j.approved]
	switch way := w.random.IntN(4); {
	case way == 0 && j.approved && first:
		w.count("answered at the keyboard")
		w.pane.Shows("Do you want to proceed?")
		for tries := 0; strings.Contains(w.pane.Screen(), "Do you want to proceed?") && tries < 20; tries++ {
			time.Sleep(400 * time.Millisecond)
			w.pane.Type("1")
			time.Sleep(time.Second)
		}
		w.pane.Type("\x15")
		return true
	case way == 1:
		_ = w.link.ask(phone.Up{Type: phone.Answer, ID: event.NewID("a"), Card: c.ID, Options: []string{option}})
	}
	// After the phone's, this second answer must change nothing.
	_, err := w.op("answer", args{"card": c.ID, "options": []string{option}})
	return err == nil
}
