package gate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"voxa/core/gate"
	"voxa/core/voxatest"
)

func TestTheDiskDecides(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "app")
	write := func(names ...string) {
		for _, name := range names {
			voxatest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
			voxatest.Must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		}
	}
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
	}
	write("clean.py", "staged.py", "deleted.py", "main.py", "Makefile", "billing/a.py", "bin/rails", "tests/testapp/models.py", "tools/build/a.go", "vendor/a.go", "chart.js/a.js")
	git("init")
	git("add", ".")
	git("commit", "-m", "a")
	git("worktree", "add", "../tree")
	write("build/a.o", "demo_site/notes.md")
	for _, name := range []string{"main.py", "Makefile", "billing/a.py", "staged.py"} {
		voxatest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("work"), 0o600))
	}
	git("add", "staged.py")
	voxatest.Must(t, os.Remove(filepath.Join(dir, "deleted.py")))

	for text, hold := range map[string]bool{
		"git checkout main.py": true, "git checkout Makefile": true, "git checkout -q billing": true, "git -C billing checkout a.py": true,
		"git checkout gone.py main.py": true, "git checkout main": false, "git checkout fix/chart.js": false, "git checkout -b billing": false,
		"git checkout clean.py": false, "git checkout -- clean.py; git restore bin/rails": false, "git restore deleted.py": false, "git restore staged.py": false,
		"git checkout clean.py main.py": true, "git checkout HEAD staged.py": true, "git checkout HEAD -- staged.py": true, "git restore -SW staged.py": true,
		"git reset staged.py && git checkout staged.py": true, "git stash pop; git checkout clean.py": true, "mv main.py clean.py; git restore clean.py": true,
		"rm -rf demo_site": true, "rm -rf demo_gone": false, "mv billing demo_gone; rm -rf demo_gone": true, "cd nowhere; rm -rf demo_site": true,
		"rm -rf bin": true, "rm bin/*": true, "rm -rf tests/testapp": true, "cd tools && rm -rf build": true, "rm -rf chart.js": true,
		"rm -rf build": false, "rm -rf vendor": false, "rm bin/rails": false, "rm -rf main.py": false,
		"mkdir billing; rm -rf billing": true, "mkdir -p billing/x && rm -rf billing": true, "python -m venv billing; rm -rf billing": true,
		"mkdir -p demo/pkg && rm -rf demo": false, "python -m venv probe && rm -rf probe": false,
	} {
		if got := gate.Command(text, gate.Context{Dir: dir, Home: home}); got.Hold != hold {
			t.Errorf("%s: %+v", text, got)
		}
	}
	if !gate.Command("rm -rf bin", gate.Context{Dir: filepath.Join(home, "tree"), Home: home}).Hold {
		t.Error("a tracked folder passed in a worktree")
	}
}

func TestEditsOfGuardedFiles(t *testing.T) {
	home := t.TempDir()
	at := func(name string) string { return filepath.Join(home, name) }
	for _, name := range []string{"dotfiles/zshrc", "state/voxa/config.toml", "app/rules.toml", ".claude/CLAUDE.md"} {
		voxatest.Must(t, os.MkdirAll(filepath.Dir(at(name)), 0o700))
		voxatest.Must(t, os.WriteFile(at(name), nil, 0o600))
	}
	for link, target := range map[string]string{".voxa": "state/voxa", "app/link": ".voxa/config.toml"} {
		voxatest.Must(t, os.Symlink(at(target), at(link)))
	}
	c := gate.Context{Dir: at("app"), Home: home, Policy: "rules.toml"}
	for file, hold := range map[string]bool{
		at(".voxa/config.toml"): true, "~/.voxa/new/file": true, at("state/voxa/driven/1.json"): true, "link": true, "src/../rules.toml": true,
		at(".claude/settings.json"): false, ".claude/settings.local.json": false,
		"main.go": false, "app/[id]/page.tsx": false, ".vscode/settings.json": false, ".claude/commands/a.md": false, ".env": false,
		at(".claude/CLAUDE.md"): false, at(".claude/plans/a.md"): false, at("dotfiles/zshrc"): false, at("state/other"): false,
	} {
		if got := gate.Edit(file, c); got.Hold != hold {
			t.Errorf("%s: %+v", file, got)
		}
	}
	if !gate.Command("echo > rules.toml", c).Hold {
		t.Error("a command changed the policy file")
	}
}
