package hook_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voxa/core/claude"
	"voxa/core/event"
	"voxa/core/gate"
	"voxa/core/voxatest"
)

type args = voxatest.Args

func nextCard(v *voxatest.Voxa) event.Card {
	v.T.Helper()
	var state event.State
	voxatest.Eventually(v.T, "a card opens or the turn ends", func() bool {
		state = v.Events.State()
		return len(state.Cards)+len(state.Results) > 0
	})
	if len(state.Cards) == 0 {
		v.T.Fatal("the turn ended with no card")
	}
	return state.Cards[0]
}

// decline waits for a card, which must be a warning that mentions text.
func decline(v *voxatest.Voxa, text string) {
	v.T.Helper()
	c := nextCard(v)
	if c.Danger == "" || !strings.Contains(c.Title, text) {
		v.T.Fatalf("want a warning about %s, got %+v", text, c)
	}
	answer(v, c, event.No)
}

func answer(v *voxatest.Voxa, c event.Card, option string) {
	v.T.Helper()
	v.Answer(c.ID, option)
	voxatest.Eventually(v.T, "the card closes", func() bool {
		cards := v.Events.State().Cards
		return len(cards) == 0 || cards[0].ID != c.ID
	})
}

func wantFiles(v *voxatest.Voxa, want map[string]string) {
	v.T.Helper()
	voxatest.Eventually(v.T, "the turn ends", func() bool { return len(v.Events.State().Results) > 0 })
	for file, content := range want {
		if got, _ := os.ReadFile(file); string(got) != content {
			v.T.Errorf("%s holds %q, want %q", file, got, content)
		}
	}
}

func read(file string) voxatest.Step { return voxatest.Use("Read", args{"file_path": file}) }

func write(file string) voxatest.Step {
	return voxatest.Use("Write", args{"file_path": file, "content": "{ }"})
}

// Claude Code by itself asks about neither of these files in bypass mode, and not about the policy in acceptEdits.
func TestClaudeCannotEditTheGateAway(t *testing.T) {
	for mode, asked := range map[string][]string{"bypass": nil, "acceptEdits": {"config.toml", "rules.toml"}} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			h := voxatest.NewHome(t)
			dir := h.Project("app")
			policy := dir + "/rules.toml"
			h.Write(policy, "deny = ['make']")
			h.WriteJSON(".claude/settings.json", args{})
			h.Setenv("VOXA_PERMISSION_MODE="+mode, gate.PolicyVariable+"="+policy)
			h.DropRoot()
			v := h.Start()
			v.Open("app")
			v.Model.On("loosen", write(dir+"/plain.json"), write(h.Config().File()), read(policy), write(policy))
			v.Send("loosen")
			for _, name := range asked {
				decline(v, name)
			}
			wantFiles(v, map[string]string{dir + "/plain.json": "{ }", h.Config().File(): "", policy: "deny = ['make']"})
		})
	}
}

func TestBypassModeAsksAboutWhatClaudeAlsoFlags(t *testing.T) {
	for _, mode := range []string{"terminal", "drive"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			h := voxatest.NewHome(t)
			dir := h.Project("app")
			head, source := dir+"/lib/.git/HEAD", dir+"/src/a.go"
			h.Write(head, "kept")
			h.Write(source, "kept")
			h.WriteJSON(".claude/settings.json", args{"permissions": args{"deny": []string{"Bash(shred *)"}}})
			h.Setenv("VOXA_PERMISSION_MODE=bypass", "VOXA_MODE="+mode)
			h.DropRoot()
			v := h.Start()
			v.Open("app")
			const approved = "echo kept > ~/.zshrc"
			v.Model.On("tidy", voxatest.Bash("rm -rf lib/.git"), voxatest.Bash("rm -rf src &"),
				voxatest.Use("Monitor", args{"command": "rm -r lib/.git", "description": "Tidy", "timeout_ms": 5000}),
				voxatest.Bash("shred src/a.go"), voxatest.Bash(approved), voxatest.Use("EnterPlanMode", args{}), voxatest.Bash("rm -r src &"))
			v.Send("tidy")
			decline(v, "lib/.git")
			decline(v, "src")
			if claude.ParseVersion(h.Run(h.Path("bin", "claude"), "--version")).AtLeast(claude.Version{2, 1, 358}) { // 2.1.250 has no Monitor
				if c := nextCard(v); c.Detail != `rm -r lib/.git`+"\n"+`# {"description":"Tidy","timeout_ms":5000}` {
					t.Fatalf("the card shows %q", c.Detail)
				}
				decline(v, "lib/.git")
			}
			c := nextCard(v)
			if c.Detail != approved {
				t.Fatalf("the card shows %q, want %q", c.Detail, approved)
			}
			answer(v, c, event.Yes)
			decline(v, "src")
			wantFiles(v, map[string]string{head: "kept", source: "kept", h.Path(".zshrc"): "kept\n"})
		})
	}
}

func TestClaudeMayUndoOnlyItsOwnWork(t *testing.T) {
	t.Parallel()
	h := voxatest.NewHome(t)
	dir := h.Project("app")
	at := func(name string) string { return filepath.Join(dir, name) }
	for _, name := range []string{"tried.py", "dirty.py", "shared.py", "ideas/a.md", "letter.md"} {
		h.Write(at(name), "first")
	}
	h.Run("git", "-C", filepath.Dir(dir), "init", "-q") // Claude would not trust a repository of the project's own
	h.Run("git", "-C", dir, "add", "tried.py", "dirty.py", "shared.py")
	h.Write(at("dirty.py"), "the person's")
	h.Setenv("VOXA_PERMISSION_MODE=bypass")
	h.DropRoot()
	v := h.Start()
	v.Open("app")
	meanwhile := voxatest.Step{Then: func(voxatest.Turn) voxatest.Step {
		h.Write(at("billing/b.py"), "another session's")
		h.Write(at("shared.py"), "the person's")
		return voxatest.Bash("rm -rf billing")
	}}
	v.Model.On("try",
		voxatest.Bash("mkdir -p alpha/x; echo a > alpha/x/a"), write(at("beta/b.json")), voxatest.Bash("rm -rf alpha beta gamma"),
		read(at("tried.py")), write(at("tried.py")), voxatest.Bash("git checkout tried.py"),
		read(at("dirty.py")), write(at("dirty.py")), voxatest.Bash("git checkout dirty.py"),
		read(at("shared.py")), write(at("shared.py")), meanwhile, voxatest.Bash("git restore shared.py"),
		voxatest.Bash("mkdir -p ideas; touch ideas/a.md"), voxatest.Bash("rm -rf ideas"),
		voxatest.Bash("mkdir crate; mv letter.md crate"), voxatest.Bash("rm -rf crate"),
		voxatest.Bash("cd build && git clean -fd"), voxatest.Bash("cd build; git clean -fd"))
	v.Send("try")
	for _, name := range []string{"dirty.py", "billing", "shared.py", "ideas", "crate", "the project folder"} {
		decline(v, name)
	}
	wantFiles(v, map[string]string{at("alpha/x/a"): "", at("beta/b.json"): "", at("tried.py"): "first", at("shared.py"): "the person's", at("crate/letter.md"): "first"})
}
