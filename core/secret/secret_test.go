package secret

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Keys are put together here, so that no scanner takes this file for a leak.
const random = "q7Zk3Vb9Xw2Lm5Rt8Yc1Nd4Hf6Jg0PsAeUiOo7Kx"

var keys = []string{
	"sk-" + "ant-api03-" + random, "sk-" + "proj-" + random, "ghp" + "_" + random, "github" + "_pat_" + random, "glpat" + "-" + random,
	"xoxb" + "-1234-" + random, "AIza" + random[:35], "AKIA" + "J5Q7ZK3VB9XW2LM5", "sk" + "_live_" + random, "npm" + "_" + random, "hf" + "_" + random,
	"eyJ" + "hbGciOiJIUzI1NiJ9." + random + "." + random, "SG" + "." + random + "." + random,
}

func TestMask(t *testing.T) {
	begin, end := "-----BEGIN RSA PRIVATE"+" KEY-----", "-----END RSA PRIVATE"+" KEY-----"
	for text, want := range map[string]string{
		"export DB_PASSWORD=hunter":                      "export DB_PASSWORD=[hidden]",
		"STRIPE_KEY=" + random + " npm start":            "STRIPE_KEY=[hidden] npm start",
		`{"user":"ann","password":"correct horse \"x"}`:  `{"user":"ann","password":"[hidden]"}`,
		`{\"apiKey\":\"` + random + `\",\"n\":1}`:        `{\"apiKey\":\"[hidden]\",\"n\":1}`,
		"db:\r\n  password: swordfish\r\n  port: 5432":   "db:\r\n  password: [hidden]\r\n  port: 5432",
		"aws_secret_access_key = " + random:              "aws_secret_access_key = [hidden]",
		`token := "` + random + `"`:                      `token := "[hidden]"`,
		"**API_KEY**: `" + random + "`":                  "**API_KEY**: `[hidden]`",
		"postgres://app:p@ss@db.example.com/app":         "postgres://app:[hidden]@db.example.com/app",
		"redis://:s3cret@localhost:6379":                 "redis://:[hidden]@localhost:6379",
		`-H "Authorization: Bearer abc.def-ghi" url`:     `-H "Authorization: Bearer [hidden]" url`,
		"-H 'X-Api-Key: " + random + "'":                 "-H 'X-Api-Key: [hidden]'",
		"https://x.test/a?key=" + random + "&page=2":     "https://x.test/a?key=[hidden]&page=2",
		"curl -u ann:opensesame https://x.test":          "curl -u ann:[hidden] https://x.test",
		"mysql -u root -pswordfish app":                  "mysql -u root -p[hidden] app",
		"login --password=swordfish --token abc123xyz":   "login --password=[hidden] --token [hidden]",
		"//npm.example.com/:_authToken=" + random:        "//npm.example.com/:_authToken=[hidden]",
		"ngrok http 80 --authtoken abc123xyz":            "ngrok http 80 --authtoken [hidden]",
		"a\n" + begin + "\n" + random + "\nAb==\n" + end: "a\n[hidden]",
		`"` + begin + `\n` + random + `\n` + end + `\n"`: `"[hidden]\n"`,
		begin + "\n" + random + "\n$ ls":                 "[hidden]\n$ ls",
		random + "\n" + end + "\n$ ls":                   "[hidden]\n$ ls",
		"key " + keys[0] + "\n  " + random + " is set":   "key [hidden]\n  [hidden] is set",
	} {
		if got := Mask(text); got != want || !Found(text) {
			t.Errorf("Mask(%q) = %q; want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"", "commit 3f786850e387550fdab836ed7e6dc881de23001b", "id 123e4567-e89b-12d3-a456-426614174000", "/Users/ann/code/task-runner-with-a-long-name-2/src/token.go:12:3",
		"pip install sk-learn-pipeline-helpers", "input_tokens: 123456789", "max_tokens=4096", "The token: expired an hour ago.", "Password: ", "Enter your password: then press Enter",
		"password: string;", "password = request.form.password", "const token = await getToken2()", "if password == other1 {", "API_KEY=$API_KEY", "TOKEN=${{ secrets.TOKEN }}",
		"API_KEY=your-key-here", `password: "<password>"`, "PWD=/home/ann", "GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json", "https://example.com:8080/a@b", "git@github.com:ann/app.git",
		"the bearer of responsibilities", "Authorization: Bearer $TOKEN", `credentials: "same-origin"`, "--- PASS: TestToken2 (0.01s)", "mysql --port 3306", "token.go:123456789",
		`strings.HasPrefix(pem, "-----BEGIN PRIVATE` + ` KEY-----")`, `"integrity": "sha512-` + random + `=="`, `"password": "Enter your password"`, "connect(password=password, token=self.token)",
	} {
		if got := Mask(text); got != text || Found(text) {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestAKeyIsHiddenWhereverItStands(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		around := rapid.StringMatching(`[a-z é語"'(:=,\n]{0,20}`)
		key := rapid.SampledFrom(keys).Draw(t, "key")
		masked := Mask(around.Draw(t, "before") + rapid.SampledFrom([]string{" ", "=", `"`, `\n`, "語"}).Draw(t, "edge") + key + " " + around.Draw(t, "after"))
		if strings.Contains(masked, key[len(key)-12:]) || !strings.Contains(masked, Hidden) {
			t.Fatalf("masked as %q", masked)
		}
	})
}

// skipped returns the pattern of a rule that matches the line, and that the hints would not run.
func skipped(line string) string {
	for n, r := range rules() {
		if !hinted(line).has(n) && r.pattern.MatchString(line) {
			return r.pattern.String()
		}
	}
	return ""
}

func TestTheHintsSkipNoRuleThatMatches(t *testing.T) {
	for _, r := range rules() {
		rapid.Check(t, func(t *rapid.T) {
			line := rapid.StringMatching(`[a-z É:/]{0,5}`).Draw(t, "before") + rapid.StringMatching(r.pattern.String()).Draw(t, "match")
			// Only a regexp takes the long s for an s.
			if pattern := skipped(strings.ReplaceAll(line, "ſ", "s")); pattern != "" {
				t.Fatalf("%s was not run", pattern)
			}
		})
	}
}

func FuzzMask(f *testing.F) {
	f.Add(`password="a\"b" token: ` + keys[0] + "\n" + random)
	f.Fuzz(func(t *testing.T, text string) {
		if got := Mask(text); got != text && !strings.Contains(got, Hidden) {
			t.Errorf("text was lost: %q", got)
		}
		if pattern := skipped(strings.ReplaceAll(text, "ſ", "s")); pattern != "" {
			t.Errorf("%s was not run", pattern)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":    "- I changed `src/auth/login.ts`, so that **sign-in** works again.\n",
		"code":     "\tif err := store.Put(key, value); err != nil { // see https://example.com/task-list\n",
		"one line": "token:",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Mask(text)
			}
		})
	}
}
