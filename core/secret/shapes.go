package secret

import (
	"regexp"
	"strings"
	"sync"
)

// A rule's pattern has the secret as its first group. It runs only on lines that hold one of the hints,
// which are in lower case and at least hintHead long.
type rule struct {
	hints []string
	// likely, when set, sees the line from a hint on. It must hold wherever the pattern can match.
	likely  func(rest string) bool
	pattern *regexp.Regexp
	accept  func(value string) bool
}

var rules = sync.OnceValue(func() []rule {
	shape := func(hints, pattern string) rule {
		return rule{strings.Fields(hints), longWord, regexp.MustCompile(`(?:\b|\\[nrt])(` + pattern + `)`), generated}
	}
	after := func(hints, pattern string, accept func(string) bool) rule {
		return rule{strings.Fields(hints), nil, regexp.MustCompile(pattern), accept}
	}
	given := func(value string) bool { return !placeholder(value) }
	return []rule{
		shape("sk-", `sk-[\w-]{20,}`), // Anthropic, OpenAI and those who copy them
		shape("k_live_ k_test_ whsec_", `(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}`),
		shape("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `(?:gh[pousr]|github_pat)_\w{20,}`),
		shape("glpat- glrt- gldt- glptt-", `gl(?:pat|rt|dt|ptt)-[\w.-]{20,}`),
		shape("xox xapp-", `(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}`),
		shape("aiza ya29. gocspx-", `AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}`),
		shape("npm_ hf_ gsk_ r8_ sbp_ shpat_ shpss_ dop_v1_ lin_api_ ntn_ nfp_", `(?:npm|hf|gsk|r8|sbp|shpat|shpss|dop_v1|lin_api|ntn|nfp)_[A-Za-z0-9]{30,}`),
		shape("pypi- xai- pplx- tskey- hvs. dckr_pat_ sb_secret_ sntrys_ age-secret-key-", `(?:pypi-|xai-|pplx-|tskey-|hvs\.|dckr_pat_|sb_secret_|sntrys_|AGE-SECRET-KEY-)[\w-]{24,}`),
		shape("sg.", `SG\.[\w-]{16,}\.[\w-]{16,}`),
		shape(":aa", `\d{8,10}:AA[\w-]{30,}`), // Telegram
		shape("eyj", `eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?`),
		after("akia asia", `(?:\b|\\[nrt])((?:AKIA|ASIA)[A-Z0-9]{16})\b`, given),
		after("hooks.slack.com /api/webhooks/", `(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})`, generated),
		after("authorization", `(?i)authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token|bot)\s+([\w.~+/=-]{8,})`, given),
		after("bearer", `(?i)\bbearer\s+([\w.~+/=-]{16,})`, generated),
		after("cookie:", `(?i)\bcookie:\s*([\w.-]+=[^\s"']{8,}(?:; [\w.-]+=[^\s"']+)*)`, given),
		{[]string{"://"}, hasUser, regexp.MustCompile(`://[^\s/:@"']*:([^\s/"']+)@[\w\[]`), given},
		after("key= sig= signature=", `(?i)[?&](?:key|sig|[\w-]*signature)=([\w%.~+/=-]{16,})`, generated),
		after("curl", `\bcurl\b.*?\s(?:-u|--user)[ =]?["']?[^\s:]+:([^\s"']+)`, given),
		after("mysql mariadb", `\b(?:mysql|mariadb)\w*\s(?:[^|;&]*?\s)?-p["']?([^\s"']{4,})`, given),
		after("--pass token -key secret", `\s--(?:password|passphrase|[\w-]*token|api-key|[\w-]*secret)\s+["']?([^\s"'-][^\s"']{5,})`, func(v string) bool { return given(v) && hasDigit(v) }),
	}
})

// longWord reports whether text begins with a word as long as the shortest shape.
func longWord(text string) bool {
	const shortest = 15
	return len(text) >= shortest && !strings.ContainsAny(text[:shortest], " \t\"'`/,()")
}

func hasUser(url string) bool {
	authority, _, _ := strings.Cut(url[len("://"):], "/")
	return strings.Contains(authority, "@")
}

// generated tells a random string from a name such as sk-learn-pipeline-example.
func generated(value string) bool {
	return (hasDigit(value) || mixedCase(value)) && !placeholder(value)
}
