package server_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/tidwall/gjson"

	"voxa/core/voxatest"
)

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

func median(runs int, measure func() time.Duration) time.Duration {
	var samples []time.Duration
	for range runs {
		samples = append(samples, measure())
	}
	return voxatest.Median(samples)
}

func (c *client) peakMB(b *testing.B) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid))
	if err != nil {
		b.Skip("peak memory is read from Linux's /proc")
	}
	kilobytes, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kilobytes / 1024
}

func connectPeer(h *voxatest.Home) *client {
	node := voxatest.Tool(h.T, "node")
	h.Setenv("PATH=" + h.Env.Get("PATH") + ":" + filepath.Dir(node))
	return start(h.T, h.Command(node, voxatest.Tool(h.T, "mcp-shell-server")))
}

func startTime(h *voxatest.Home, runs int, open func(*voxatest.Home) *client) time.Duration {
	return median(runs, func() time.Duration {
		var c *client
		took := timed(func() {
			c = open(h)
			c.reply(c.send("tools/list", args{}))
		})
		_ = c.cmd.Process.Kill()
		c.close()
		return took
	})
}

func BenchmarkSpeedPTYStart(b *testing.B) {
	h := voxatest.NewHome(b)
	voxatest.Program(b, "voxa")
	took, peer := startTime(h, 31, connect), startTime(h, 5, connectPeer)
	voxatest.Row(b, "PTY server start, to its list of tools", voxatest.Millis(took), "mcp-shell-server "+voxatest.Millis(peer), "≤ 15 ms", took <= 15*time.Millisecond)
}

func BenchmarkSpeedPTYFlood(b *testing.B) {
	h := voxatest.NewHome(b)
	c := connect(h)
	var ours, floor []time.Duration
	for range 15 { // the floor alone varies by half
		floor = append(floor, timed(func() {
			cmd := exec.Command("seq", "2000000")
			terminal, err := pty.Start(cmd)
			voxatest.Must(b, err)
			defer terminal.Close()
			_, _ = io.Copy(io.Discard, terminal) // Linux ends it with an error
			voxatest.Must(b, cmd.Wait())
		}))
		var id string
		ours = append(ours, timed(func() {
			id = c.spawn("seq", "2000000")
			c.exitCode(id)
		}))
		equal(b, joined(c.call("pty_read", args{"id": id, "pattern": "19*9", "limit": 1})), "1999999")
		c.text("pty_kill", args{"id": id, "cleanup": true})
	}
	voxatest.RatioRow(b, "PTY, two million lines", voxatest.Median(ours), voxatest.Median(floor), 1.2)

	endless := c.shell(`head -c 200000000 /dev/zero | tr '\0' x`)
	c.exitCode(endless)
	equal(b, c.call("pty_read", args{"id": endless}).Get("total_lines").Int(), 1)

	peer := connectPeer(h)
	defer peer.cmd.Process.Kill() //nolint:errcheck // it does not exit when its input ends
	peer.peerTerminal("seq 2000000; touch printed")
	voxatest.Eventually(b, "the peer has taken the lines", func() bool {
		_, err := os.Stat(h.Path("printed"))
		return err == nil
	})
	peak := c.peakMB(b)
	voxatest.Row(b, "PTY server's peak memory", fmt.Sprintf("%.1f MB", peak), fmt.Sprintf("mcp-shell-server %.0f MB", peer.peakMB(b)), "≤ 35 MB", peak <= 35)
}

func (c *client) peerTerminal(command string) (id string) {
	return gjson.Get(c.text("terminal_operate", args{"command": command}), "terminal_id").Str
}

func (c *client) peerShows(terminal, text string) bool {
	return strings.Contains(c.text("terminal_operate", args{"terminal_id": terminal, "output_delay_ms": 0, "output_lines": 1000}), text)
}

// roundTrip is the median time to write a line and read it back.
func roundTrip(b testing.TB, runs int, write func(line string), shows func(line string) bool) time.Duration {
	count := 0
	return median(runs, func() time.Duration {
		count++
		line := fmt.Sprintf("ping%d.", count)
		return timed(func() {
			write(line)
			for began := time.Now(); !shows(line); {
				if time.Since(began) > 10*time.Second {
					b.Fatalf("%s never came back", line)
				}
			}
		})
	})
}

func (c *client) roundTrip(id string) time.Duration {
	return roundTrip(c.t, 1000,
		func(line string) { c.text("pty_write", args{"id": id, "data": line + "\n"}) },
		func(line string) bool { return strings.Contains(c.text("pty_read", args{"id": id, "limit": 2}), line) },
	)
}

func BenchmarkSpeedPTYRoundTrip(b *testing.B) {
	const target = 300 * time.Microsecond
	h := voxatest.NewHome(b)
	c, peer := connect(h), connectPeer(h)
	defer peer.cmd.Process.Kill() //nolint:errcheck // it does not exit when its input ends
	terminal := peer.peerTerminal("exec cat")
	theirs := roundTrip(b, 200,
		func(line string) {
			peer.text("terminal_operate", args{"terminal_id": terminal, "input": line, "get_output": false, "output_delay_ms": 0, "force_input": true})
		},
		func(line string) bool { return peer.peerShows(terminal, line) },
	)
	took := c.roundTrip(c.spawn("cat"))
	voxatest.Row(b, "PTY write → read round trip", voxatest.Millis(took), "mcp-shell-server "+voxatest.Millis(theirs), "≤ 0.3 ms", took <= target)
}

func BenchmarkSpeedPTYManyJobs(b *testing.B) {
	h := voxatest.NewHome(b)
	v, c := h.Start(), connect(h)
	var id string
	spawn := median(200, func() time.Duration { return timed(func() { id = c.spawn("cat") }) })
	voxatest.LimitRow(b, "200 PTY jobs: spawn one", spawn, 10*time.Millisecond)
	voxatest.LimitRow(b, "200 PTY jobs: round trip", c.roundTrip(id), 300*time.Microsecond)
	voxatest.Eventually(b, "the daemon has every job", func() bool { return len(v.Events.State().Jobs) == 200 })
	for name, call := range map[string]func(){
		"pty_list":  func() { c.text("pty_list", args{}) },
		"list_jobs": func() { v.Call("list_jobs", nil) },
		"read_job":  func() { v.Call("read_job", args{"job": id}) },
	} {
		voxatest.LimitRow(b, "200 PTY jobs: "+name, median(21, func() time.Duration { return timed(call) }), 10*time.Millisecond)
	}
	peak := c.peakMB(b)
	voxatest.Row(b, "200 PTY jobs: peak memory", fmt.Sprintf("%.1f MB", peak), "", "≤ 35 MB", peak <= 35)
	voxatest.LimitRow(b, "200 PTY jobs: end them all", timed(c.close), 500*time.Millisecond)
}
