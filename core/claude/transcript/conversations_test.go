package transcript

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"voxa/core/voxatest"
)

func TestRealConversationsAreFoundAndPricedLikeClaude(t *testing.T) {
	h := voxatest.NewHome(t)
	odd, twin := h.Project("my app_1.é😀"), h.Project("my-app.1 è🎉") // one project folder serves both
	long := h.Project(strings.Repeat("long-name/", 22) + "cafe\u0301")
	link := h.Path("link")
	voxatest.Must(t, os.Symlink(odd, link))
	claudeDir := h.Config().ClaudeDir()

	for _, c := range []struct {
		dir, prompt, title string
		flags              []string
	}{
		{link, "fix the\nlogin page", "fix the login page", nil},
		{twin, "hello", "Tidy up", []string{"--name", "Tidy up", "--model", "sonnet"}},
		{long, "مرحبا", "مرحبا", []string{"--model", "haiku"}},
	} {
		cmd := h.Command(h.Path("bin", "claude"), append(c.flags, "--output-format", "json", "-p", c.prompt)...)
		cmd.Dir = c.dir
		output, err := cmd.Output()
		voxatest.Must(t, err)
		id, usd := gjson.GetBytes(output, "session_id").Str, gjson.GetBytes(output, "total_cost_usd").Num

		found, err := Conversations(claudeDir, c.dir, 10)
		if err != nil || len(found) != 1 || found[0].ID != id || found[0].Title != c.title || found[0].Path != Locate(claudeDir, id) {
			t.Fatalf("in %s: %+v, %v; want %s alone", c.dir, found, err, id)
		}
		if !sameFolder(found[0].Dir, c.dir) {
			t.Errorf("%q is not %q", found[0].Dir, c.dir)
		}

		recorded, err := os.ReadFile(found[0].Path)
		voxatest.Must(t, err)
		live := h.Path(id + extension)
		h.Write(live, strings.ReplaceAll(string(recorded), `"cost-state"`, `"not-yet"`))
		priced := strings.Contains(string(recorded), `"cost-state"`) // older releases never write it
		for path, estimated := range map[string]bool{found[0].Path: !priced, live: true} {
			got, err := NewMeter(path, nil).Read()
			if err != nil || got.Usage != replies(1, false).Usage || got.Estimated != estimated || got.USD < usd*0.98 || got.USD > usd*1.02 {
				t.Errorf("%v: %+v, %v; Claude says $%v", c.flags, got, err, usd)
			}
		}
	}

	h.Write(".claude/projects/-x/no-prompt.jsonl", `{"type":"mode","mode":"normal"}`+"\n")
	if all, err := Conversations(claudeDir, "", 2); err != nil || len(all) != 2 || all[0].Title != "مرحبا" || all[1].Dir != twin {
		t.Errorf("the latest two: %+v, %v", all, err)
	}
	for _, id := range []string{"", "*", "unknown", "../-x/no-prompt"} {
		if path := Locate(claudeDir, id); path != "" {
			t.Errorf("%q is at %s", id, path)
		}
	}
}

func TestClaudesTitleBeatsTheFirstPrompt(t *testing.T) {
	dir := t.TempDir()
	appendText(t, dir+"/projects/-gone/id.jsonl", `{"type":"user","message":{"content":"hi"},"cwd":"/gone"}`+"\n"+`{"type":"ai-title","aiTitle":"A greeting"}`+"\n")
	if found, err := Conversations(dir, "/gone/", 5); err != nil || len(found) != 1 || found[0].Title != "A greeting" {
		t.Fatalf("%+v, %v", found, err)
	}
}
