package gate_test

import (
	"flag"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"voxa/core/gate"
)

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func seed(t *testing.T) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWrappingKeepsTheVerdict(t *testing.T) {
	seed(t)
	all := examples(t)
	wrappers := []func(string) string{
		func(s string) string { return "bash -c " + quote(s) },
		func(s string) string { return "sudo -u a env A=1 timeout 5 sh -ec " + quote(s) },
		func(s string) string { return "eval " + quote(s) },
		func(s string) string { return "printf %s " + quote(s) + " | sh" },
		func(s string) string { return "ls && eval " + quote(s) + " || true" },
		func(s string) string { return "if true; then eval " + quote(s) + "; fi" },
		func(s string) string { return "x=$(sh -c " + quote(s) + ")" },
	}
	rapid.Check(t, func(t *rapid.T) {
		e := rapid.SampledFrom(all).Draw(t, "example")
		text := e.Text
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(wrappers)-1), 1, 4).Draw(t, "wrappers") {
			text = wrappers[i](text)
		}
		if got := gate.Command(text, app); got.Hold != (e.Want == "hold") {
			t.Fatalf("want %s, got %+v: %s", e.Want, got, text)
		}
	})
}

func TestQuotedTextIsData(t *testing.T) {
	for _, e := range examples(t) {
		for _, text := range []string{
			"echo " + quote(e.Text), "git commit -m " + quote(e.Text), "grep -rn -e " + quote(e.Text) + " .",
			"cat > notes.md <<'NOTES'\n" + e.Text + "\nNOTES",
		} {
			if got := gate.Command(text, app); got.Hold {
				t.Errorf("%+v: %s", got, text)
			}
		}
	}
}

func TestTypedLinesHoldAsCommandsDo(t *testing.T) {
	for _, e := range examples(t) {
		if e.Want == "hold" && !strings.HasSuffix(gate.Command(e.Text, app).Reason, "cannot be checked") && !gate.Typed(e.Text+"\n", app).Hold {
			t.Errorf("passed when typed: %s", e.Text)
		}
	}
}

func FuzzCommand(f *testing.F) {
	for i, e := range examples(f) {
		if i%5 == 0 {
			f.Add(e.Text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		typed, floor := gate.Typed(text, app), gate.FloorTyped(text, app)
		if floor.Hold && !typed.Hold {
			t.Errorf("the floor refuses what the gate passes: %+v", floor)
		}
		for _, v := range []gate.Verdict{typed, floor, gate.Command(text, app), gate.Argv(strings.Split(text, " "), app)} {
			if v.Hold == (v.Reason == "") || len(v.Reason) > 1000 || strings.HasSuffix(v.Reason, "a fault in Voxa") ||
				strings.ContainsFunc(v.Reason, func(r rune) bool { return !unicode.IsPrint(r) }) {
				t.Errorf("unfit verdict %+q", v.Reason)
			}
		}
	})
}
