package daemon_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"voxa/core/claude/hook"
	"voxa/core/control"
	"voxa/core/event"
	"voxa/core/proc"
	"voxa/core/voxatest"
)

type args = voxatest.Args

const (
	rounds = 31
	// breather lets Claude finish drawing, so that each sample starts from rest.
	breather = 250 * time.Millisecond
)

// floor is a Claude with no Voxa: its hooks do nothing, and tmux is called directly.
type floor struct {
	*voxatest.Home
	pane voxatest.Pane
}

func newFloor(b *testing.B, h *voxatest.Home) floor {
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", h.Path("bin/stamp"), "./testdata/stamp")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	voxatest.Must(b, build.Run())
	hooks := args{}
	for _, name := range []string{hook.UserPromptSubmit, hook.PreToolUse, hook.PermissionRequest, hook.Stop} {
		hooks[name] = []args{{"hooks": []args{{"type": "command", "command": h.Path("bin/stamp"), "args": []string{h.Path(name)}}}}}
	}
	h.WriteJSON("floor.json", args{"hooks": hooks})
	return floor{h, h.OpenClaude("floor", h.Project("floor"), "--settings", h.Path("floor.json"))}
}

func (f floor) send(text string) {
	paste := f.Command(f.Path("bin/tmux"), "-L", "floor", "load-buffer", "-", ";", "paste-buffer", "-p", "-r", "-d", "-t", f.pane.ID)
	paste.Stdin = strings.NewReader(text + " ")
	voxatest.Must(f.T, paste.Run())
	f.Tmux("floor", "send-keys", "-t", f.pane.ID, "Enter")
}

// ran returns when a hook started.
func (f floor) ran(name string) (at time.Time) {
	voxatest.Eventually(f.T, "the floor's hook runs", func() bool {
		text, _ := os.ReadFile(f.Path(name))
		nanos, err := strconv.ParseInt(string(text), 10, 64)
		at = time.Unix(0, nanos)
		return err == nil
	})
	_ = os.Remove(f.Path(name))
	return at
}

// samples holds timings by name, and leaves out the first rounds, in which Claude warms up.
type samples map[string][]time.Duration

func (s samples) add(name string, from, to time.Time) { s[name] = append(s[name], to.Sub(from)) }

func (s samples) median(name string) time.Duration { return voxatest.Median(s[name][len(s[name])/6:]) }

func BenchmarkSpeedTurn(b *testing.B) {
	v := voxatest.NewHome(b).Start()
	f := newFloor(b, v.Home)
	v.Open("app")
	v.Model.On("ask", voxatest.Bash("touch file"))
	timings := samples{}
	for i := range rounds {
		text := fmt.Sprint("add a test for the login form, number ", i)
		time.Sleep(breather)
		began := time.Now()
		f.send(text)
		stopped := f.ran(hook.Stop)
		timings.add("floor request", began, v.Model.Last().Arrived)
		timings.add("floor result", v.Model.Last().Ended, stopped)

		time.Sleep(breather)
		began = time.Now()
		v.Send(text)
		result := v.Events.Wait(event.TypeResult)
		timings.add("request", began, v.Model.Last().Arrived)
		timings.add("result", v.Model.Last().Ended, result.Arrived)
	}
	for range rounds {
		time.Sleep(breather)
		f.send("ask")
		asked := f.ran(hook.PermissionRequest)
		timings.add("floor card", v.Model.Last().Ended, asked)
		f.pane.Shows("Do you want to proceed?")
		time.Sleep(breather)
		f.pane.Type("\r")
		f.ran(hook.Stop)

		time.Sleep(breather)
		v.Send("ask")
		card := v.Events.Wait(event.TypeCard)
		timings.add("card", v.Model.Last().Ended, card.Arrived)
		v.Answer(card.Card.ID, event.Yes)
		v.Events.Wait(event.TypeResult)
	}
	voxatest.RatioRow(b, "Request → model has it", timings.median("request"), timings.median("floor request"), 1.5)
	voxatest.RatioRow(b, "Last token → result event", timings.median("result"), timings.median("floor result"), 1.5)
	voxatest.RatioRow(b, "Last token → card event", timings.median("card"), timings.median("floor card"), 1.5)
}

func BenchmarkSpeedStop(b *testing.B) {
	v := voxatest.NewHome(b).Start()
	v.Open("app")
	v.Model.On("go on", voxatest.Step{Text: "Working on it.\n", During: make(chan struct{})})
	timings := samples{}
	for range rounds / 2 {
		v.Send("go on")
		time.Sleep(breather)
		began := time.Now()
		if stopped := v.Call("stop_claude", nil); stopped.Get("status").Str != "idle" {
			b.Fatalf("stopping gave %s", stopped)
		}
		timings.add("stop", began, time.Now())
	}
	voxatest.LimitRow(b, "Stop → acknowledged", timings.median("stop"), 150*time.Millisecond)
}

func BenchmarkSpeedListTerminals(b *testing.B) {
	v := voxatest.NewHome(b).Start()
	for i := range 10 {
		v.OpenClaude(fmt.Sprint("socket", i%2), v.Project(fmt.Sprint("app", i)))
	}
	time.Sleep(3 * time.Second)
	timings := samples{}
	for range rounds {
		began := time.Now()
		if list := v.Call("list_terminals", nil); list.Get("terminals.#").Int() != 10 {
			b.Fatalf("the list is %s", list)
		}
		timings.add("list", began, time.Now())
	}
	voxatest.LimitRow(b, "List 10 terminals", timings.median("list"), 30*time.Millisecond)
}

func BenchmarkSpeedDaemon(b *testing.B) {
	h := voxatest.NewHome(b)
	if runtime.GOOS == "linux" {
		// Start from the disk, as at login. Linux maps a file that was just written in large pieces, used or not.
		h.Run("dd", "if=/dev/null", "of="+voxatest.Program(b, "voxa-daemon"), "oflag=nocache", "conv=notrunc,fdatasync", "count=0")
	}
	v := h.Start()
	for i := range 5 {
		v.Open(fmt.Sprint("app", i))
		v.Ask("hello")
	}
	time.Sleep(5 * time.Second)
	const watched = 20 * time.Second
	before := cpuTime(b, v.PID())
	time.Sleep(watched)
	share := 100 * float64(cpuTime(b, v.PID())-before) / float64(watched)
	processes, _ := proc.List()
	children := 0
	for _, p := range processes {
		if p.Parent == v.PID() {
			children++
		}
	}
	memory := residentMB(b, v.PID())
	v.Stop()

	timings, socket := samples{}, h.Config().Socket()
	for range rounds / 2 {
		serve := h.Command(voxatest.Program(b, "voxa"), "serve")
		began := time.Now()
		voxatest.Must(b, serve.Start())
		for control.Call(b.Context(), socket, "call", args{"tool": "list_sessions"}, new(json.RawMessage)) != nil {
			time.Sleep(500 * time.Microsecond)
		}
		timings.add("start", began, time.Now())
		time.Sleep(breather)
		voxatest.Must(b, errors.Join(serve.Process.Signal(os.Interrupt), serve.Wait()))
	}
	voxatest.LimitRow(b, "Daemon start, five sessions", timings.median("start"), 50*time.Millisecond)
	voxatest.Row(b, "Idle memory, five sessions", fmt.Sprintf("%.1f MB", memory), "", "≤ 25 MB", memory <= 25)
	voxatest.Row(b, "Idle CPU, five sessions", fmt.Sprintf("%.3f%%, %d children", share, children), "0", "≤ 0.1%, no children", share <= 0.1 && children == 0)
}

func cpuTime(t testing.TB, pid int) time.Duration {
	times, err := (&process.Process{Pid: int32(pid)}).Times()
	voxatest.Must(t, err)
	return time.Duration((times.User + times.System) * float64(time.Second))
}

func residentMB(t testing.TB, pid int) float64 {
	memory, err := (&process.Process{Pid: int32(pid)}).MemoryInfo()
	voxatest.Must(t, err)
	return float64(memory.RSS) / (1 << 20)
}
