package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// longestRescan keeps the work linear: a longer value that is no secret is not searched for further names.
const longestRescan = 512

// fields finds the values of NAME=value, "name": "value" and name: value, where the name says that they are secret.
func fields(line string) (spans []span) {
	for i := 0; i < len(line); i++ {
		if line[i] != '=' && line[i] != ':' {
			continue
		}
		name, before := nameBefore(line[:i])
		password, isSecret := classify(name)
		if !isSecret || strings.HasPrefix(line[i:], "==") || strings.HasPrefix(line[i:], "::") {
			continue
		}
		s, quoted := valueAfter(line, i+1)
		value := line[s.start:s.end]
		// Prose and code also put words after such names, so a bare word counts only where a setting would stand.
		assigned := line[i] == '=' && s.start == i+1 && (name == strings.ToUpper(name) || strings.ContainsAny(before[max(0, len(before)-1):], "?&;") || strings.HasPrefix(name, "--"))
		alone := strings.Trim(before, " \t+-") == "" && strings.TrimSpace(line[s.end:]) == ""
		if literal := quoted || assigned; isValue(value, password, literal, alone) && !placeholder(value) && (literal || !code().MatchString(value)) {
			spans = append(spans, s)
			i = s.end
		} else if len(value) > longestRescan {
			i = s.end
		}
	}
	return spans
}

func nameBefore(text string) (name, before string) {
	text = strings.TrimRight(text, " \t\"'`*\\]")
	before = strings.TrimRightFunc(text, func(r rune) bool {
		return r == '_' || r == '-' || r == '.' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
	})
	return text[len(before):], before
}

var (
	passwordNames = []string{"password", "passwd", "passphrase", "_pass", "_pwd", "_pw"}
	secretNames   = []string{
		"secret", "token", "apikey", "api_key", "secretkey", "secret_key", "secret_key_base", "accesskey", "access_key", "privatekey", "private_key",
		"accountkey", "credential", "credentials", "_auth", "signingkey", "signing_key", "encryptionkey", "encryption_key", "master_key", "license_key", "key_data",
	}
	blanks     = []string{"xxxxxx", "***", "...", "…", "•"}
	publicKeys = []string{"PUBLIC_KEY", "PRIMARY_KEY", "FOREIGN_KEY", "CACHE_KEY", "SORT_KEY", "PARTITION_KEY", "STORAGE_KEY", "PUBLISHABLE_KEY"}
)

func classify(name string) (password, isSecret bool) {
	if len(name) < len("_pw") {
		return false, false
	}
	endsIn := func(text string, suffixes []string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
	}
	lower := strings.ReplaceAll(strings.ToLower(name), "-", "_")
	password = endsIn(lower, passwordNames)
	return password, password || endsIn(lower, secretNames) || strings.HasSuffix(name, "_KEY") && !endsIn(name, publicKeys)
}

func valueAfter(line string, at int) (s span, quoted bool) {
	at = len(line) - len(strings.TrimLeft(line[at:], " \t=>*\\"))
	stops := " \t\r\n\"'`&,;"
	if at < len(line) && strings.ContainsRune("\"'`", rune(line[at])) {
		quoted, stops = true, line[at:at+1]+"\r\n"
		at++
	}
	end := at
	for end < len(line) && (strings.IndexByte(stops, line[end]) < 0 || quoted && line[end-1] == '\\' && line[at-2] != '\\') {
		end++
	}
	return span{at, at + len(strings.TrimRight(line[at:end], "\\\r\n"))}, quoted
}

var (
	code = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[*&!(\[{]|[\w.:?]+[(\[<]|[A-Za-z_]+(?:\??\.[A-Za-z_]\w*)+[!)]*$)`)
	})
	standIns = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\$[A-Z_]+\d?$|\$[a-z_]+$|[A-Z]+(?:_[A-Z]+)+$|(?i)\$[({]|<|\{|%[(sv]|#\{|\[hidden\]|~/|\.\.?/|/(?:home|users|etc|run|var|tmp|opt|usr)/|your[_ -]|` +
			`(?:true|false|null|nil|none|undefined|string|str|text|number|boolean|required|optional|include|omit|same-origin|password|pass|secret|token|changeme|redacted|placeholder|example|dummy|test|todo)$)`)
	})
)

func placeholder(value string) bool {
	lower := strings.ToLower(value)
	return slices.ContainsFunc(blanks, func(blank string) bool { return strings.Contains(lower, blank) }) || standIns().MatchString(value)
}

// isValue judges what follows a secret's name. People choose passwords, so any word can be one; a key looks generated.
func isValue(value string, password, literal, alone bool) bool {
	switch {
	case len(value) < 4:
		return false
	case password && literal:
		return !strings.Contains(strings.ToLower(value), " password")
	case password:
		return hasDigit(value) || alone && !mixedCase(value) && !strings.Contains(value, "pass")
	case strings.Contains(value, " ") || strings.Contains(value, "://"):
		return false
	default:
		return len(value) >= 8 && hasDigit(value) || literal && len(value) >= 12 || alone && len(value) >= 24
	}
}
