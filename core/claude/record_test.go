package claude_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"voxa/core/claude/hook"
	"voxa/core/voxatest"
)

var recordInto = flag.String("record", "", "record Claude's screens, hook payloads and registry entry into this folder")

// BenchmarkRecord is a benchmark only so that it never runs among the tests; scripts/record-claude.sh runs it.
func BenchmarkRecord(b *testing.B) {
	if *recordInto == "" {
		b.Fatal("give -record a folder")
	}
	payloads := map[string]string{}
	for _, s := range scenes() {
		b.Run(s.name, func(b *testing.B) { s.record(voxatest.NewHome(b), payloads) })
	}
	var lines []string
	for _, kind := range slices.Sorted(maps.Keys(payloads)) {
		lines = append(lines, payloads[kind])
	}
	voxatest.Must(b, os.WriteFile(filepath.Join(*recordInto, "hook-payloads.jsonl"), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
}

func (s scene) record(h *voxatest.Home, payloads map[string]string) {
	dir := h.Project("proj")
	hooks := args{}
	for _, name := range []string{
		hook.SessionStart, hook.UserPromptSubmit, hook.PreToolUse, hook.PermissionRequest, hook.PostToolUse,
		hook.MessageDisplay, hook.Stop, hook.StopFailure, hook.Interrupt,
	} {
		hooks[name] = []args{{"hooks": []args{{"type": "command", "command": `cat > "$(mktemp ~/payload.XXXXXX)"`}}}}
	}
	h.WriteJSON("hooks.json", args{"hooks": hooks})
	if s.steps != nil {
		h.Model.On("go", s.steps...)
		s.keys = append([]string{"go", "\r"}, s.keys...)
	}
	if s.settings != nil {
		h.WriteJSON(".claude/settings.json", s.settings)
	}
	if s.prepare != nil {
		s.prepare(h, dir)
	}
	if strings.Contains(s.flags, bypass) {
		h.DropRoot()
	}
	pane := h.StartClaude("record", dir, "--settings", h.Path("hooks.json"), s.flags)
	if s.keys != nil || s.then != nil {
		pane.Shows("❯")
	}
	for _, keys := range s.keys {
		time.Sleep(time.Second)
		pane.Type(keys)
	}
	if s.then != nil {
		time.Sleep(time.Second)
		s.then(h)
	}
	pane.Shows(s.shows)

	anonymous := strings.NewReplacer(h.Dir, "/home/dev", strings.ReplaceAll(h.Dir, "/", "-"), "-home-dev").Replace
	save := func(name, content string) { h.Write(filepath.Join(*recordInto, name), anonymous(content)+"\n") }
	for _, columns := range []string{"80", "200"} {
		h.Tmux("record", "resize-window", "-t", pane.ID, "-x", columns, "-y", "40")
		time.Sleep(time.Second)
		for suffix, flags := range map[string]string{".txt": "-p", ".ansi": "-pe"} {
			capture, err := h.Command(h.Path("bin/tmux"), "-u", "-L", "record", "capture-pane", flags, "-t", pane.ID).Output()
			voxatest.Must(h.T, err)
			save("screens/"+s.name+"."+columns+suffix, strings.TrimRight(string(capture), "\n"))
		}
	}
	files, _ := filepath.Glob(h.Path("payload.*"))
	for _, file := range files {
		payload, _ := os.ReadFile(file)
		payloads[gjson.GetBytes(payload, "[hook_event_name,tool_name]").Raw] = anonymous(strings.TrimSpace(string(payload)))
	}
	if s.name == "perm-bash" {
		save("registry-entry.json", h.Run("sh", "-c", "cat .claude/sessions/*.json"))
	}
}
