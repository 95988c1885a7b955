package server_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"voxa/core/job"
	"voxa/core/voxatest"
)

func TestSpawnOptions(t *testing.T) {
	h := voxatest.NewHome(t)
	h.Write(".voxa/config.toml", "this is not TOML")
	c := connect(h)
	dir := h.Project("app")
	h.Write("code/app/show", "#!/bin/sh\npwd; echo \"$GREETING\" $TERM \"$1\"; stty size; exit 3\n")
	c.refused("pty_spawn", args{"command": "./show", "workdir": dir}, "not executable")
	voxatest.Must(t, os.Chmod(dir+"/show", 0o755))
	id := c.call("pty_spawn", args{
		"command": "./show", "args": []string{"$HOME; *"}, "workdir": "~/code/app", "env": args{"GREETING": "hi"}, "cols": 99, "rows": 11, "title": "two\nlines",
	}).Get("id").Str
	equal(t, strings.HasPrefix(id, "pty_"), true)
	equal(t, c.exitCode(id), 3)
	equal(t, c.output(id), dir+"\nhi xterm-256color $HOME; *\n11 99")
	contains(t, c.text("pty_list", args{}), id+" (two lines) exited with code 3.")

	limited := c.call("pty_spawn", args{"command": "sleep", "args": []string{"600"}, "timeout_seconds": 0.05}).Get("id").Str
	contains(t, c.text("pty_wait", args{"id": limited}), "killed at its time limit")
	contains(t, c.text("pty_kill", args{"id": id, "cleanup": true}), "exited with code 3", "forgotten")
	equal(t, c.call("pty_list", args{}).Get("sessions.#.status").Raw, `["killed"]`)
}

func TestBadInputGetsASentenceAndLosesNothing(t *testing.T) {
	c := connect(voxatest.NewHome(t))
	id, ended := c.spawn("cat"), c.spawn("true")
	c.exitCode(ended)
	for _, bad := range []struct {
		tool   string
		args   args
		phrase string
	}{
		{"pty_spawn", args{}, `needs the argument "command"`},
		{"pty_spawn", args{"command": "npm run dev"}, "the rest in args"},
		{"pty_spawn", args{"command": "no-such-program"}, "not found"},
		{"pty_spawn", args{"command": "ls", "args": "-l"}, "cannot be a JSON string"},
		{"pty_spawn", args{"command": "ls", "cwd": "/"}, "workdir"},
		{"pty_spawn", args{"command": "ls", "workdir": "/no/such"}, "not a folder"},
		{"pty_spawn", args{"command": "ls", "cols": 70000}, "columns"},
		{"pty_spawn", args{"command": "ls", "env": args{"A=B": "c"}}, "plain name"},
		{"pty_spawn", args{"command": "ls", "format": "xml"}, "no format"},
		{"pty_read", args{"id": "pty_old", "format": "json"}, `{"error":"there is no job`},
		{"pty_read", args{"id": id, "pattern": "[a"}, "malformed"},
		{"pty_read", args{"id": id, "limit": -1}, "negative"},
		{"pty_wait", args{"id": id, "timeout_seconds": -1}, "timeout_seconds"},
		{"pty_write", args{"id": id, "data": "x", "keys": []string{"Hyper"}}, "no key"},
		{"pty_write", args{"id": id, "data": strings.Repeat("x", job.MaxInput+1)}, "limit"},
		{"pty_write", args{"id": ended, "data": "x"}, "has ended"},
		{"pty_resize", args{"id": id, "rows": -4}, "rows"},
	} {
		c.refused(bad.tool, bad.args, bad.phrase)
	}
	for _, line := range []string{"not json", strings.Repeat("[", 20_000), strings.Repeat("x", 17<<20)} {
		_, err := io.WriteString(c.in, "\r\n"+line+"\n")
		voxatest.Must(t, err)
		equal(t, c.next().Get("error.code").Int(), -32700)
	}
	equal(t, c.call("pty_list", args{}).Get("sessions.#").Int(), 2)
	equal(t, c.output(id), "")
}

func TestReading(t *testing.T) {
	c := connect(voxatest.NewHome(t))
	id := c.shell(`seq 0 999; printf '\033[31mred\033[0m\nPassword: '; read -rs secret; echo "got $secret"`)
	c.expect(id, "Password:")
	equal(t, joined(c.call("pty_read", args{"id": id, "limit": 2})), "red\nPassword: ")
	equal(t, joined(c.call("pty_read", args{"id": id, "offset": 1000, "limit": 1, "raw": true})), "\x1b[31mred\x1b[0m")
	equal(t, joined(c.call("pty_read", args{"id": id, "pattern": "*77", "offset": 1, "limit": 2})), "177\n277")
	contains(t, c.text("pty_read", args{"id": id}), "Lines 802 to 1001 of 1002", "802 earlier not shown")
	contains(t, c.text("pty_read", args{"id": id, "offset": 0, "limit": 3}), "\n0\n1\n2\n", "continue at offset 3")
	contains(t, c.text("pty_read", args{"id": id, "pattern": "re*"}), "1000: red")
	contains(t, c.text("pty_read", args{"id": id, "pattern": "Pass"}), `try "*Pass*"`)
	c.text("pty_write", args{"id": id, "data": "hunter2", "keys": []string{"Enter"}})
	contains(t, c.text("pty_wait", args{"id": id}), "exited with code 0", "Password: got hunter2")
}

func TestPrintAndExitAtOnce(t *testing.T) {
	c := connect(voxatest.NewHome(t))
	var ids []string
	for i := range 500 {
		ids = append(ids, c.spawn("sh", "-c", fmt.Sprintf("printf 'run %d'; exit %d", i, i%7)))
		outcome := c.call("pty_wait", args{"id": ids[i]})
		equal(t, joined(outcome)+" "+outcome.Get("exit_code").Raw, fmt.Sprintf("run %d %d", i, i%7))
	}
	c.refused("pty_read", args{"id": ids[500-job.MaxFinished-1]}, "no job")
	equal(t, c.output(ids[500-job.MaxFinished]), fmt.Sprint("run ", 500-job.MaxFinished))
}

func TestRunningJobsAreCapped(t *testing.T) {
	h := voxatest.NewHome(t)
	c := connect(h)
	var id string
	for range job.MaxRunning {
		id = c.spawn("cat")
	}
	c.refused("pty_spawn", args{"command": "cat"}, "limit")
	c.text("pty_kill", args{"id": id})
	c.spawn("cat")
	c.close()
	equal(t, len(h.Processes()), 0)
}

func TestWritesAreExact(t *testing.T) {
	c := connect(voxatest.NewHome(t))
	key := c.shell(`stty raw -echo; echo ready; head -c 1 | od -An -c`)
	c.expect(key, "ready")
	c.text("pty_write", args{"id": key, "data": "y"})
	c.exitCode(key)
	equal(t, strings.Join(strings.Fields(c.output(key)), " "), "ready y")

	long := strings.Repeat("x", 4096)
	cooked := c.shell(`stty -echo; echo ready; wc -c`)
	c.expect(cooked, "ready")
	c.refused("pty_write", args{"id": cooked, "data": long + "\n"}, "nothing was sent")
	c.text("pty_write", args{"id": cooked, "data": long[:1000]})
	c.refused("pty_write", args{"id": cooked, "data": long[1000:]}, "nothing was sent")
	c.text("pty_write", args{"id": cooked, "data": strings.Repeat("\n"+long[:999], 200) + "\n", "keys": []string{"ctrl-d"}})
	c.exitCode(cooked)
	equal(t, strings.Join(strings.Fields(c.output(cooked)), " "), "ready 201001")

	raw := c.shell(`stty raw -echo; echo ready; head -c 4097; echo end; sleep 600`)
	c.expect(raw, "ready")
	c.text("pty_write", args{"id": raw, "data": long + "\n"})
	c.expect(raw, "end")
	equal(t, c.output(raw), "ready\n"+long+"\nend")
	c.refused("pty_write", args{"id": raw, "data": strings.Repeat(long, 100)}, "not reading its input", "of 409600 bytes")
}

func TestWritesSentTogetherAreTypedInOrder(t *testing.T) {
	c := connect(voxatest.NewHome(t))
	id := c.shell(`stty -echo; echo ready; cat`)
	c.expect(id, "ready")
	want := []string{"ready"}
	for i := range 150 {
		c.begin("pty_write", args{"id": id, "data": fmt.Sprintln(i)})
		want = append(want, fmt.Sprint(i))
	}
	c.expect(id, "149")
	equal(t, c.output(id), strings.Join(want, "\n"))
}

func TestReadsAndWritesAreTheSameDuringAWait(t *testing.T) {
	c := connect(voxatest.NewHome(t))
	id, other := c.spawn("cat"), c.spawn("sleep", "600")
	replies := func() (all string) {
		for _, id := range []string{id, "pty_none"} {
			all += c.reply(c.begin("pty_write", args{"id": id, "keys": []string{"Ctrl-U"}})).Get("result").Raw
			all += c.reply(c.begin("pty_read", args{"id": id})).Get("result").Raw
		}
		return all
	}
	alone := replies()
	contains(t, alone, "Sent 1 bytes", "printed nothing", `"isError":true`)
	c.begin("pty_wait", args{"id": other})
	equal(t, replies(), alone)
}

func TestWaiting(t *testing.T) {
	c := connect(voxatest.NewHome(t))
	id := c.shell(`echo build 1 done; echo build 2 done; sleep 600`)
	equal(t, c.expect(id, "build * done"), "build 1 done")
	equal(t, c.expect(id, "build * done"), "build 2 done")
	again := c.call("pty_wait", args{"id": id, "pattern": "build * done", "timeout_seconds": 0.02})
	equal(t, again.Get("[timed_out,status,exit_code]").Raw, `[true,"running",null]`)
	equal(t, c.call("pty_wait", args{"id": id, "pattern": "done", "from_line": 1}).Get("match_line").Raw, "1")
	equal(t, c.call("pty_wait", args{"id": id, "quiet_seconds": 0.02}).Get("reason").Str, "quiet")

	waiting := c.begin("pty_wait", args{"id": id, "timeout_seconds": 3600})
	contains(t, c.text("pty_list", args{}), "is running")
	c.line(args{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": args{"requestId": waiting}})
	contains(t, c.reply(waiting).Raw, "cancel")
	c.text("pty_write", args{"id": id, "keys": []string{"Ctrl-C"}})
	equal(t, c.exitCode(id), 130)
}

func TestExitEventWireFormat(t *testing.T) {
	c := connect(voxatest.NewHome(t))
	equal(t, c.hello.Get("serverInfo.name").Str, "voxcaster")
	equal(t, c.hello.Get("capabilities.experimental").Raw, `{"claude/channel":{}}`)
	contains(t, c.hello.Get("instructions").Str, "pty_wait")
	c.exitCode(c.spawn("true"))
	id := c.call("pty_spawn", args{"command": "sh", "args": []string{"-c", "exit 7"}, "title": "tests", "notify_on_exit": true}).Get("id").Str
	for len(c.notifications) == 0 {
		c.next()
	}
	event := c.notifications[0]
	equal(t, event.Get("method").Str, "notifications/claude/channel")
	equal(t, event.Get("id").Exists(), false)
	equal(t, event.Get("params.meta").Raw, `{"exit_code":"7","id":"`+id+`","status":"exited"}`)
	contains(t, event.Get("params.content").Str, "(tests) exited with code 7")
}

// Nothing here could do harm if the policy failed: the program is a decoy, and lines go to cat.
func TestPolicyGuardsSpawnsAndLines(t *testing.T) {
	h := voxatest.NewHome(t)
	voxatest.Must(t, os.Symlink(voxatest.Tool(t, "true"), h.Path("bin", "rm")))
	h.Write("policy.toml", "allow_by_default = true\ndeny = ['echo secret*']\n")
	h.Setenv("VOXCASTER_POLICY=" + h.Path("policy.toml"))
	c := connect(h)
	c.refused("pty_spawn", args{"command": h.Path("bin", "rm"), "args": []string{"-rf", "~"}}, "by policy", "deletes")
	c.refused("pty_spawn", args{"command": "echo", "args": []string{"secret", "a/b"}}, "by policy", `"echo secret*"`)
	id := c.spawn("cat")
	c.text("pty_write", args{"id": id, "data": "rm -rf "})
	c.refused("pty_write", args{"id": id, "data": "~\n"}, "by policy", "Ctrl-U")
	c.text("pty_write", args{"id": id, "data": "\x15fine\n\x04"})
	c.exitCode(id)
	equal(t, joined(c.call("pty_read", args{"id": id, "limit": 1})), "fine")

	h.Write("policy.toml", "deny = [")
	connect(h).refused("pty_spawn", args{"command": "true"}, "by policy", "policy.toml, line 1")
}
