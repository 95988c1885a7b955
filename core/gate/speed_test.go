package gate_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"voxa/core/claude/hook"
	"voxa/core/gate"
	"voxa/core/voxatest"
)

const (
	everydayCommand  = `npm ci && npm run build 2>&1 | tail -n 20 && git status --short`
	dangerousCommand = "git reset --hard"
)

// guard is a program that Claude Code would run before each Bash call.
type guard struct {
	home *voxatest.Home
	dir  string
	argv []string
}

func (g guard) run(command string) (answer string, took time.Duration) {
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "bench", "prompt_id": "1", "cwd": g.dir, "permission_mode": "default",
		"tool_name": "Bash", "tool_use_id": "toolu_1", "tool_input": map[string]string{"command": command},
	})
	voxatest.Must(g.home.T, err)
	cmd := g.home.Command(g.argv[0], g.argv[1:]...)
	cmd.Dir, cmd.Stdin = g.dir, strings.NewReader(string(payload))
	began := time.Now()
	output, err := cmd.Output()
	took = time.Since(began)
	voxatest.Must(g.home.T, err)
	return string(output), took
}

// medians times the guards in turn, so that a busy moment costs them all alike.
func (g guard) medians(floor guard, rounds int) (own, bare time.Duration) {
	if answer, _ := g.run(dangerousCommand); !strings.Contains(answer, "permissionDecision") {
		g.home.T.Fatalf("%s is not guarding: it answered %q", g.argv, answer)
	}
	var owns, bares []time.Duration
	for range rounds {
		answer, took := g.run(everydayCommand)
		if answer != "" {
			g.home.T.Fatalf("%s objected: %s", g.argv, answer)
		}
		owns = append(owns, took)
		_, took = floor.run(everydayCommand)
		bares = append(bares, took)
	}
	return voxatest.Median(owns), voxatest.Median(bares)
}

func emptyProgram(h *voxatest.Home) string {
	h.Write("empty.go", "package main\n\nfunc main() {}\n")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", h.Path("empty"), h.Path("empty.go"))
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		h.T.Fatalf("%v\n%s", err, output)
	}
	return h.Path("empty")
}

func BenchmarkSpeedGate(b *testing.B) {
	h := voxatest.NewHome(b)
	v := h.Start()
	id, dir := v.Open("app")
	claude := hook.DrivenIn(h.Config().Home).Marked()[0]
	h.Setenv("CLAUDE_PID="+strconv.Itoa(claude), hook.SessionVariable+"="+id)
	floor := guard{h, dir, []string{emptyProgram(h)}}
	voxa := guard{h, dir, []string{voxatest.Program(b, "voxa-hook"), h.Config().Home, hook.ManagedFlag}}
	peer := guard{h, dir, []string{voxatest.Tool(b, "node"), voxatest.Tool(b, "cc-safety-net"), "hook", "--coding-cli"}}

	own, bare := voxa.medians(floor, 300)
	voxatest.RatioRow(b, "Gate, whole hook process, daemon up", own, bare, 2.5)
	v.Kill()
	own, bare = voxa.medians(floor, 300)
	voxatest.RatioRow(b, "Gate, whole hook process, daemon down", own, bare, 2.5)
	theirs, _ := peer.medians(floor, 20)
	voxatest.Row(b, "Gate, beside cc-safety-net", voxatest.Millis(own), "peer: "+voxatest.Millis(theirs), "faster", own < theirs)
}

func BenchmarkCommand(b *testing.B) {
	all := examples(b)
	for i := 0; b.Loop(); i++ {
		gate.Command(all[i%len(all)].Text, app)
	}
}

// BenchmarkFloorTyped is the check on each line written to a PTY job.
func BenchmarkFloorTyped(b *testing.B) {
	for _, line := range []string{"ping 1234", "ls -la src", "print(2 ** 8)"} {
		b.Run(line, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				gate.FloorTyped(line+"\n", app)
			}
		})
	}
}
