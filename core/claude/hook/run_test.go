package hook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"voxa/core/config"
	"voxa/core/gate"
)

func TestGateWithNoDaemon(t *testing.T) {
	home := t.TempDir()
	env := config.Env{"HOME=/home/dev", "CLAUDE_PID=7"}
	decide := func(env config.Env, turn, tool, input string, flags ...string) string {
		t.Helper()
		var out strings.Builder
		payload := fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":"/home/dev/app","prompt_id":%q,"tool_name":%q,"tool_input":%s,"new_field":[1]}`, turn, tool, input)
		if err := Run(append([]string{home}, flags...), env, strings.NewReader(payload), &out); err != nil {
			t.Fatal(err)
		}
		if out.Len() == 0 {
			return "silent"
		}
		return gjson.Get(out.String(), "hookSpecificOutput.permissionDecision").Str
	}
	want := func(what, got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("%s: got %s, want %s", what, got, want)
		}
	}
	const wipe = `{"command":"rm -rf src"}`
	want("an unmarked session", decide(env, "1", "Bash", wipe), "silent")
	want("a managed session whose marker is lost", decide(env, "1", "Bash", wipe, ManagedFlag), "ask")

	driven := DrivenIn(home)
	if err := driven.Mark(7, gate.Context{Home: "/home/dev", Project: "/home/dev/app", Hold: []string{"make ship"}}); err != nil {
		t.Fatal(err)
	}
	want("an attached session", decide(env, "1", "Bash", wipe), "ask")
	want("the person's hooks in a managed session", decide(env.With(SessionVariable+"=s_1"), "1", "Bash", wipe), "silent")
	want("a harmless command", decide(env, "1", "Bash", `{"command":"git commit -m 'no rm -rf src'"}`), "silent")
	want("the person's own rule", decide(env, "1", "Bash", `{"command":"make ship"}`), "ask")
	want("a file", decide(env, "1", "Write", `{"content":"rm -rf src"}`), "silent")
	want("Voxa's settings", decide(env, "1", "Edit", `{"file_path":"/home/dev/.voxa/config.toml"}`), "ask")
	want("a notebook among them", decide(env, "1", "NotebookEdit", `{"notebook_path":"/home/dev/.voxa/a.ipynb"}`), "ask")
	want("reading them", decide(env, "1", "Read", `{"file_path":"/home/dev/.voxa/config.toml"}`), "silent")
	want("a policy that only this Claude knows", decide(env.With(gate.PolicyVariable+"=~/p.toml"), "1", "Write", `{"file_path":"/home/dev/p.toml"}`), "ask")
	want("a spawn in another folder", decide(env, "1", "mcp__pty__pty_spawn", `{"command":"rm","args":["-rf","Documents"],"workdir":"~"}`), "ask")
	want("a command spelt in keys", decide(env, "1", "mcp__pty__pty_write", `{"data":"rm -r","keys":["f","Space","s","r","c","Enter"]}`), "ask")
	want("an input of unknown shape", decide(env, "1", "Bash", `{"command":["ls"]}`), "ask")

	if err := driven.GrantPass(7, "2", "rm -rf src"); err != nil {
		t.Fatal(err)
	}
	want("a pass in another turn", decide(env, "1", "Bash", wipe), "ask")
	want("a pass for less", decide(env, "2", "Bash", `{"command":"rm -rf src lib"}`), "ask")
	want("a pass", decide(env, "2", "Bash", wipe), "silent")
	want("a used pass", decide(env, "2", "Bash", wipe), "ask")

	driven.Unmark(7)
	want("a detached session", decide(env, "1", "Bash", wipe), "silent")
	if Run([]string{home, ManagedFlag}, env, strings.NewReader("{"), &strings.Builder{}) == nil {
		t.Error("a malformed event did not fail, so it would not block")
	}
}
