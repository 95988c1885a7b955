package session_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voxa/core/event"
	"voxa/core/voxatest"
)

func TestSessionsAreKeptApart(t *testing.T) {
	t.Parallel()
	v := voxatest.NewHome(t).Start()
	first, _ := v.Open("work/api")
	second, _ := v.Open("play/api")
	third, _ := v.Open("play/api")
	if names := v.Call("list_sessions", nil).Get("sessions.#.name").Raw; names != `["work/api","play/api 1","play/api 2"]` {
		t.Fatalf("the names are %s", names)
	}
	v.Refused("switch_session", args{"target": "api"}, "several", first, second, third)
	v.Refused("switch_session", args{"target": v.Path("code/play/api")}, "several", second, third)
	v.Refused("switch_session", args{"target": "billing"}, "no session", "work/api")
	v.Refused("new_session", args{"path": "api"}, "work/api", "play/api")

	_, release := hold(v, "slow one")
	conversations := map[string]bool{v.Model.Last().Conversation: true}
	for target, want := range map[string]string{"the work api one": first, "play api 1": second} {
		v.Call("switch_session", args{"target": target})
		v.Send("for " + want)
		if result := told(v, "for "+want); result.Session != want {
			t.Fatalf("%s went to %s", target, result.Name)
		}
		conversations[v.Model.Last().Conversation] = true
	}
	release()
	if result := told(v, "Finished: slow one"); result.Session != third || result.Name != "play/api 2" || len(conversations) != 3 {
		t.Fatalf("the result is %+v, over %d conversations", result, len(conversations))
	}
}

func TestAClaudeThatWasNeverSetUpIsNotCalledReady(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	h.Write(".claude.json", "{}")
	// A first run checks its connection, and exits as soon as that fails.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	voxatest.Must(t, err)
	defer silent.Close()
	h.Setenv("HTTPS_PROXY=http://" + silent.Addr().String())
	v := h.Start()
	started := v.Call("new_session", args{"path": h.Project("app")})
	if started.Get("status").Str != "waiting" || !strings.Contains(started.Get("message").Str, "not ready; sign in") {
		t.Fatalf("started %s", started)
	}
	v.Refused("send_to_claude", args{"text": "too early"}, "finish its set-up")
}

func TestTrustDialogBecomesACard(t *testing.T) {
	t.Parallel()
	v := voxatest.NewHome(t).Start()
	if claudeSince(v, "2.1.358") { // 2.1.250 cannot exit from this dialog without a network
		v.Answer(v.Call("make_dir", args{"path": "~/new/declined"}).Get("card").Str, event.No)
		v.Events.Wait(event.TypeSessionClosed)
	}

	started := v.Call("make_dir", args{"path": "~/new/trusted"})
	v.Refused("send_to_claude", args{"text": "too early"}, "waits for your answer")
	queued := v.Call("queue_task", args{"text": "when trusted"}).Get("request").Str
	v.Kill()
	v = v.Start()
	c := openCard(v, "new/trusted")
	if started.Get("status").Str != "waiting" || !strings.Contains(c.Options[0].Label, "trust this folder") {
		t.Fatalf("started %s, with the card %+v", started, c)
	}
	v.Call("resolve_approval", args{"decision": "yes please"})
	receipt(v, queued, event.Done)
	wantPrompts(v, "when trusted")
}

func TestStartUpWarningBecomesACard(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	h.WriteJSON(".claude/settings.json", args{"hooks": args{"NoSuchEvent": []any{}}})
	s := sceneIn(h)
	s.Answer(openCard(s.Voxa, "Settings Warning").ID, event.Yes)
	s.Ask("hello")
}

func TestClaudeThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	h.Write("bin/broken", "#!/bin/sh\n[ $1 = --version ] && echo 2.1.358 && exit\necho 'licence has expired'; sleep 0.2; exit 1\n")
	voxatest.Must(t, os.Chmod(h.Path("bin/broken"), 0o755))
	h.Setenv("VOXA_CLAUDE=" + h.Path("bin/broken"))
	v := h.Start()
	v.Refused("start_claude_session", args{"path": v.Project("app")}, "licence has expired")
	if sessions := v.Call("list_sessions", nil).Get("sessions.#").Int(); sessions != 0 {
		t.Fatalf("%d sessions are listed", sessions)
	}
}

func TestMovingAndRelaunching(t *testing.T) {
	s := newScene(t)
	other := s.Project("my-site")
	s.Ask("remember the word quince")
	becomes(s.Voxa, event.Finished)
	s.Call("start_claude_session", args{"path": s.dir})
	s.Ask("again")
	if !strings.Contains(s.Model.Last().Body, "quince") {
		t.Fatal("a relaunch lost the conversation")
	}

	request, _ := hold(s.Voxa, "long job")
	pid := claudePID(s.Home)
	s.Answer(s.Call("set_working_dir", args{"path": "My Site"}).Get("card").Str, event.No)
	if claudePID(s.Home) != pid || s.Call("get_claude_status", nil).Get("status").Str != "working" {
		t.Fatal("declining disturbed the session")
	}
	s.Answer(s.Call("set_working_dir", args{"path": "my site"}).Get("card").Str, event.Yes)
	receipt(s.Voxa, request, event.Failed)
	s.Ask("moved")
	if list := s.Call("list_sessions", nil); list.Get("sessions.#.cwd").Raw != `["`+other+`"]` || strings.Contains(s.Model.Last().Body, "quince") {
		t.Fatalf("after the move the sessions are %s", list)
	}

	past := s.Call("list_conversations", args{"path": s.dir}).Get("conversations")
	if past.Get("#").Int() != 1 || s.Call("resume_conversation", args{"conversation": past.Get("0.id").Str}).Get("cwd").Str != s.dir {
		t.Fatalf("the past conversations are %s", past)
	}
	s.Ask("resumed")
	if !strings.Contains(s.Model.Last().Body, "quince") {
		t.Fatal("the resumed conversation is empty")
	}
	if dirs := s.Call("list_dirs", args{"path": filepath.Dir(other)}); dirs.Get("dirs").Raw != `["app","my-site"]` || dirs.Get("recent.0").Str != s.dir {
		t.Fatalf("the folders are %s", dirs)
	}
}

func TestSlashCommands(t *testing.T) {
	for _, mode := range []string{"terminal", "drive"} {
		t.Run(mode, func(t *testing.T) {
			s := newScene(t, "VOXA_MODE="+mode)
			s.Ask("the word is quince")
			s.Refused("claude_command", args{"command": "exit"}, "does not run")
			s.Call("claude_command", args{"command": "/clear"})
			s.Ask("fresh")
			if strings.Contains(s.Model.Last().Body, "quince") || s.Call("list_sessions", nil).Get("sessions.0.id").Str != s.id {
				t.Fatal("clearing kept the conversation, or lost the session")
			}
			s.Ask("enough to compact")
			s.Call("claude_command", args{"command": "compact"})
			voxatest.Eventually(t, "the conversation is compacted", func() bool { return strings.Contains(s.Model.Last().Prompt, "summary") })
			queued := s.Call("queue_task", args{"text": "after compacting"}).Get("request").Str
			receipt(s.Voxa, queued, event.Done)
		})
	}
}

func TestQueueWaitsAndSaysWhy(t *testing.T) {
	s := newScene(t)
	s.Model.On("break", voxatest.Step{Status: 500})
	s.Model.On("prompt me", voxatest.Bash("touch asked"))
	_, release := hold(s.Voxa, "first")
	ids := map[string]string{}
	for _, text := range []string{"break", "unwanted", "prompt me", "last"} {
		ids[text] = s.Call("queue_task", args{"text": text}).Get("request").Str
	}
	s.Call("remove_task", args{"task": "2"})
	s.Refused("remove_task", args{"task": "9"}, "no task")
	release()
	if r := receipt(s.Voxa, ids["break"], event.Failed); !strings.Contains(r.Reason, "500") || !told(s.Voxa, "API Error").Failed {
		t.Fatalf("the failed task's receipt is %+v", r)
	}
	becomes(s.Voxa, event.Errored)
	if queue := s.Call("list_queue", nil); queue.Get("tasks.#.text").Raw != `["prompt me","last"]` || !strings.Contains(queue.Get("paused").Str, "API Error") {
		t.Fatalf("the queue is %s", queue)
	}
	s.Call("resume_queue", nil)
	c := openCard(s.Voxa, "touch asked")
	if queue := s.Call("list_queue", nil); queue.Get("tasks.#").Int() != 1 || !strings.Contains(queue.Get("paused").Str, "your answer") {
		t.Fatalf("at a prompt the queue is %s", queue)
	}
	s.Answer(c.ID, event.Yes)
	receipt(s.Voxa, ids["last"], event.Done)
	wantPrompts(s.Voxa, "first", "break", "prompt me", "last")
}

func TestDriveModeKeepsALogAndClaudesOwnCost(t *testing.T) {
	s := newScene(t, "VOXA_MODE=drive")
	follower := s.Command(voxatest.Program(t, "voxa"), "log", "-f", "--session", s.id)
	followed, err := os.Create(s.Path("followed"))
	voxatest.Must(t, err)
	follower.Stdout = followed
	voxatest.Must(t, follower.Start())
	t.Cleanup(func() { _, _, _ = follower.Process.Kill(), follower.Wait(), followed.Close() })

	s.Model.On("list it", voxatest.Bash("ls"), voxatest.Say("It is empty."))
	s.Ask("list it")
	voxatest.Eventually(t, "the log is followed", func() bool {
		log, _ := os.ReadFile(followed.Name())
		return strings.Contains(string(log), "list it") && strings.Contains(string(log), "Running ls") && strings.Contains(string(log), "It is empty.")
	})
	voxatest.Eventually(t, "the cost is Claude's own", func() bool {
		cost := s.Call("get_cost", nil)
		return cost.Get("usd").Num > 0 && !cost.Get("estimated").Bool()
	})
}
