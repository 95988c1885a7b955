package claude

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"voxa/core/card"
	"voxa/core/claude/hook"
	"voxa/core/event"
	"voxa/core/gate"
)

var project = gate.Context{Dir: "/home/dev/app", Project: "/home/dev/app", Home: "/home/dev"}

func TestRecordedPayloads(t *testing.T) {
	recorded, err := os.ReadFile("testdata/hook-payloads.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	kinds := map[event.CardKind]bool{}
	for line := range bytes.Lines(recorded) {
		var p hook.Payload
		if err := json.Unmarshal(line, &p); err != nil || p.Event == "" || p.Conversation == "" {
			t.Fatalf("%s: %v", line, err)
		}
		if p.Event != hook.PermissionRequest {
			continue
		}
		ask := NewAsk(p, project)
		kinds[ask.Cards[0].Kind] = true
		// The recorded suggestions add folders or change the mode.
		answers := slices.Repeat([]card.Answer{card.Pick(ask.Cards[0].Options[0].ID)}, len(ask.Cards))
		if reply := ask.Decide(answers); reply.Behavior != "allow" || ask.rule != nil || ask.Cards[0].Detail == "" {
			t.Errorf("%s gives %+v and the reply %+v", p.Tool, ask, reply)
		}
	}
	if len(kinds) != 3 {
		t.Errorf("the payloads gave cards of the kinds %v", kinds)
	}
}

func TestAlwaysIsOfferedOnlyForNarrowRules(t *testing.T) {
	for _, c := range []struct {
		command, rule string
		offered       bool
	}{
		{"npm test", "npm test *", true}, {"make lint", "make lint", true}, {"python3 a.py", "python3 *", false},
		{"npm run x", "npm run *", false}, {"bash -c ls", "bash -c *", false}, {"ls a*", "ls a*", false}, {"ls", "", false},
		{"git push --force", "git push *", false},
	} {
		ask := NewAsk(hook.Payload{
			Tool: "Bash", Input: fmt.Appendf(nil, `{"command":%q}`, c.command),
			Suggestions: fmt.Appendf(nil, `[{"type":"setMode","mode":"acceptEdits"},{"type":"addRules","behavior":"allow","destination":"userSettings","rules":[{"toolName":"Bash","ruleContent":%q}]}]`, c.rule),
		}, project)
		saved := string(ask.Decide([]card.Answer{card.Pick(event.Always)}).Permissions)
		if offered := len(ask.Cards[0].Options) == 3; offered != c.offered || strings.Contains(saved, "setMode") || strings.Contains(saved, "userSettings") {
			t.Errorf("%q offers %+v, and saves %s", c.rule, ask.Cards[0].Options, saved)
		}
	}
}

func TestACardShowsWhatWouldHide(t *testing.T) {
	ask := NewAsk(hook.Payload{Tool: "Bash", Input: []byte(`{"command":"echo hi\r\u001b[2K\u202els"}`)}, project)
	if got := ask.Cards[0].Detail; got != "echo hi<U+000D><U+001B>[2K<U+202E>ls" {
		t.Errorf("the card shows %q", got)
	}
}

func TestRegistryEntries(t *testing.T) {
	recorded, _ := os.ReadFile("testdata/registry-entry.json")
	registry := Registry(t.TempDir())
	for pid, content := range map[int]string{1: string(recorded), 2: `{"state":"resting"}`, 3: `{"status":`} {
		if err := os.WriteFile(filepath.Join(string(registry), fmt.Sprint(pid, ".json")), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if e := registry.Read(1); e.Activity != Waiting || !e.Prompt || e.Conversation == "" || e.Version == (Version{}) || e.Since.Year() < 2026 {
		t.Errorf("the recorded entry reads as %+v", e)
	}
	for _, pid := range []int{2, 3, 4} {
		if e := registry.Read(pid); e.Activity != Unknown {
			t.Errorf("entry %d reads as %+v", pid, e)
		}
	}
}

func TestOldReleasesGetOnlyHooksThatTheyHave(t *testing.T) {
	var events []string
	for _, h := range hooksFor(Version{2, 1, 250}, func(listener) hookEntry { return hookEntry{} }) {
		events = append(events, h.Event)
	}
	if list := strings.Join(events, " "); strings.Contains(list, hook.PreSkillShell) || !strings.Contains(list, hook.PermissionRequest) {
		t.Errorf("the hooks are %s", list)
	}
}

func TestAPlanCardSaysWhenThereIsNoPlan(t *testing.T) {
	for input, title := range map[string]string{`{}`: "Leave plan mode?", `{"plan":"Do one"}`: "Go ahead with this plan?"} {
		if c := NewAsk(hook.Payload{Tool: "ExitPlanMode", Input: []byte(input)}, project).Cards[0]; c.Title != title || c.Detail == "" {
			t.Errorf("%s gives %+v", input, c)
		}
	}
}
