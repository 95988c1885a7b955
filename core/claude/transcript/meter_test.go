package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"voxa/core/config"
	"voxa/core/voxatest"
)

// replies is the cost of n replies of the scripted model, at Claude's own price for its default model.
func replies(n int64, estimated bool) Cost {
	return Cost{
		Usage: Usage{n * voxatest.InputTokens, n * voxatest.OutputTokens, n * voxatest.CacheReadTokens, n * voxatest.CacheWriteTokens},
		USD:   float64(n*1250) / 1e6, Estimated: estimated,
	}
}

func wantCost(t *testing.T, what string, m *Meter, want Cost) {
	t.Helper()
	got, err := m.Read()
	voxatest.Must(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s: %s", what, diff)
	}
}

func appendText(t testing.TB, path, text string) {
	t.Helper()
	voxatest.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	voxatest.Must(t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	voxatest.Must(t, err)
}

func recordedText(t testing.TB) string {
	data, err := os.ReadFile("testdata/recorded.jsonl")
	voxatest.Must(t, err)
	return string(data)
}

func replyLine(id, model, usage string) string {
	return fmt.Sprintf(`{"message":{"id":%q,"model":%q,"usage":{%s}},"type":"assistant","timestamp":"2030-01-01T00:00:00.000Z"}`+"\n", id, model, usage)
}

func scriptedReply(id string) string {
	return replyLine(id, "claude-opus-5-6", `"input_tokens":100,"output_tokens":20,"cache_read_input_tokens":1000,"cache_creation_input_tokens":50`)
}

const statementOfOneReply = `{"type":"cost-state","totalCostUSD":0.00125,"modelUsage":` +
	`{"m[1m]":{"inputTokens":100,"outputTokens":20,"cacheReadInputTokens":1000,"cacheCreationInputTokens":50}}}` + "\n"

func TestMeterFollowsARecordedConversation(t *testing.T) {
	dir := t.TempDir()
	path, recorded := dir+"/recorded.jsonl", recordedText(t)
	m := NewMeter(path, nil)
	wantCost(t, "before the first prompt", m, Cost{})

	exit, resumedExit := strings.Index(recorded, `{"type":"cost-state"`), strings.LastIndex(recorded, `{"type":"cost-state"`)
	appendText(t, path, recorded[:exit+40])
	wantCost(t, "six replies, one with two records", m, replies(6, true))
	voxatest.Must(t, os.CopyFS(dir+"/recorded", os.DirFS("testdata/recorded")))
	wantCost(t, "with the subagent's two", m, replies(8, true))
	appendText(t, path, recorded[exit+40:resumedExit])
	wantCost(t, "Claude's twelve, with titles and compaction, and one since", m, replies(13, true))
	appendText(t, path, recorded[resumedExit:])
	wantCost(t, "Claude's figure alone", m, replies(13, false))
	wantCost(t, "read in one go", NewMeter(path, nil), replies(13, false))

	appendText(t, path, scriptedReply("parent"))
	appendText(t, dir+"/recorded/subagents/nested/agent-2.jsonl", scriptedReply("parent")+scriptedReply("child"))
	wantCost(t, "a later subagent that repeats its parent", m, replies(15, true))
	wantCost(t, "read in one go", NewMeter(path, nil), replies(15, true))
}

func TestMeterStartsAgainOnARewrittenFile(t *testing.T) {
	path := t.TempDir() + "/t.jsonl"
	m := NewMeter(path, nil)
	for _, ids := range []string{"abc", "d", "efgh"} {
		voxatest.Must(t, os.WriteFile(path, nil, 0o600))
		for _, id := range ids {
			appendText(t, path, scriptedReply(string(id)))
		}
		wantCost(t, ids, m, replies(int64(len(ids)), true))
	}
}

func TestMeterAddsWhatAKilledRunLeftOutOfClaudesFigure(t *testing.T) {
	path := t.TempDir() + "/t.jsonl"
	appendText(t, path, scriptedReply("killed")+scriptedReply("resumed")+statementOfOneReply)
	wantCost(t, "both runs", NewMeter(path, nil), replies(2, true))
}

func TestMeterCountsAReplyOnceWhenClaudesFigureIsWrittenAheadOfIt(t *testing.T) {
	path := t.TempDir() + "/t.jsonl"
	appendText(t, path, statementOfOneReply+scriptedReply("first")+scriptedReply("second"))
	wantCost(t, "both replies", NewMeter(path, nil), replies(2, true))
}

func TestMeterPrices(t *testing.T) {
	const million = `"output_tokens":1000000`
	own := map[string]config.Price{"claude-opus": {Output: 1}, "claude-opus-4-1": {Output: 2}, "local": {Output: 3}}
	for _, c := range []struct {
		text     string
		own      map[string]config.Price
		usd      float64
		unpriced []string
	}{
		{replyLine("a", "claude-opus-4-1-20250805", million), nil, 75, nil},
		{replyLine("a", "us.anthropic.claude-sonnet-4-5-v1:0", million), nil, 15, nil},
		{replyLine("a", "claude-opus-4-1", million) + replyLine("b", "claude-opus-4-5", million) + replyLine("c", "local-7b", million), own, 6, nil},
		{replyLine("a", "local-7b", million), nil, 0, []string{"local-7b"}},
		{replyLine("a", "claude-haiku-4-5", `"output_tokens":1`) + replyLine("a", "claude-haiku-4-5", million), nil, 5, nil},
		{replyLine("a", "claude-haiku-4-5", `"cache_creation_input_tokens":2000000,"cache_creation":{"ephemeral_1h_input_tokens":1000000}`), nil, 3.25, nil},
	} {
		path := t.TempDir() + "/t.jsonl"
		appendText(t, path, c.text)
		if got, err := NewMeter(path, c.own).Read(); err != nil || got.USD != c.usd || !got.Estimated || !cmp.Equal(got.Unpriced, c.unpriced) {
			t.Errorf("%s: %+v, %v; want $%v", c.text, got, err, c.usd)
		}
	}
}

func TestMeterCountsEachMessageOnceHoweverItArrives(t *testing.T) {
	path := t.TempDir() + "/t.jsonl"
	noise := []string{"", "\n", "not json\n", `{"message":{"id":"cut","usage":{"inp` + "\n", strings.Replace(scriptedReply("blob"), "assistant", "api-request-blob", 1)}
	rapid.Check(t, func(rt *rapid.T) {
		var all strings.Builder
		distinct := map[string]bool{}
		for _, id := range rapid.SliceOfN(rapid.StringMatching(`[a-f]`), 1, 12).Draw(rt, "ids") {
			all.WriteString(rapid.SampledFrom(noise).Draw(rt, "noise") + scriptedReply(id))
			distinct[id] = true
		}
		_ = os.Remove(path)
		m, got := NewMeter(path, nil), Cost{}
		for text := all.String(); text != ""; {
			n := min(len(text), rapid.IntRange(40, 600).Draw(rt, "written"))
			appendText(t, path, text[:n])
			text = text[n:]
			got, _ = m.Read()
		}
		if diff := cmp.Diff(replies(int64(len(distinct)), true), got); diff != "" {
			rt.Fatal(diff)
		}
	})
}
