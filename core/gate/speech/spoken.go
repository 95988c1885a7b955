package speech

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// heardAs lists how recognisers write the names of programs, flags and symbols. Braces are as in words/.
var heardAs = [][2]string{
	{"rm", "r m|r.m|r.m.|are em|are m|our m|ar em|erre eme|ere eme|эр эм|эрэм|рм|आर एम|आरएम|ار ام|آر إم|アールエム"},
	{"rm dash", "{arm|rem|ram|aram} {dash|minus}"},
	{"rm -rf", "rmrf|rm-rf|{rm|r m|arm|are em} {rf|r f|fr|are eff|are f}"},
	{"r f", "are eff|are f|our f|erre efe|эр эф|рф|आर एफ|आरएफ|ار اف|آر إف|アールエフ"},
	{"git push", "{get|gid|kit} push"},
	{"git reset", "{get|gid|kit} reset"},
	{"git clean dash", "get clean {dash|minus}"},
	{"git clean -fd", "{get|git} clean {fd|f d|df|-fd}"},
	{"git clean -fdx", "{get|git} clean {fdx|f d x|xdf|-fdx}"},
	{"git checkout", "get checkout|{get|git} check out"},
	{"git restore", "get restore"},
	{"git stash", "get stash"},
	{"git branch dash", "get branch dash"},
	{"git branch dash D", "get branch dash {capital|uppercase|big} d"},
	{"sudo", "sue do|su do"},
	{"sudo rm", "pseudo {rm|r m}"},
	{"kubectl", "{cube|kube|koob} {control|cuddle|cuttle|ctl|c t l}|cubectl"},
	{"terraform", "terra form"},
	{"chmod", "ch mod|c h mod|change mod|see h mod"},
	{"chown", "ch own|c h own"},
	{"777", "seven seven seven|7 7 7|triple seven|seven seventy seven"},
	{"dd", "d d|dee dee"},
	{"mkfs", "m k f s|make fs|mk fs"},
	{"npm", "n p m"},
	{"aws", "a w s"},
	{"s3", "s three|s 3"},
	{"pkill", "p kill"},
	{"diskutil", "disk util"},
	{"node_modules", "node modules|node underscore modules"},
	{"dash D", "{dash|minus} {capital|uppercase|big} d"},
	{"dash R", "{dash|minus} {capital|uppercase|big} r"},
	{"dash dash", "double dash|double hyphen"},
}

var symbols = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for symbol, names := range map[string]string{
		"-": "dash minus hyphen tack guion guión menos tiret moins strich bindestrich traço hífen дефис минус тире डैश माइनस داش شرطة ناقص 杠 减 ハイフン マイナス",
		"/": "slash barra schrägstrich слэш слеш स्लैश سلاش 斜杠 スラッシュ",
		".": "dot punto ponto punkt точка",
		"~": "tilde tilda тильда",
		"*": "star asterisk asterisco étoile stern звёздочка",
		"_": "underscore",
		"=": "equals",
		"|": "pipe",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = symbol
		}
	}
	return table
})

func isSpokenSymbol(word string) bool { return symbols()[strings.ToLower(word)] != "" }

type respelling struct{ heard, meant []string }

// respellings is keyed by the first word heard, longest first.
var respellings = sync.OnceValue(func() map[string][]respelling {
	table := map[string][]respelling{}
	for _, pair := range heardAs {
		expand("{"+pair[1]+"}", func(phrase string) {
			heard := strings.Fields(phrase)
			table[heard[0]] = append(table[heard[0]], respelling{heard, strings.Fields(pair[0])})
		})
	}
	for _, list := range table {
		slices.SortStableFunc(list, func(a, b respelling) int { return len(b.heard) - len(a.heard) })
	}
	return table
})

// respell turns "r m" into "rm" and "get push" into "git push".
func respell(words []string) (out []string) {
	for len(words) > 0 {
		meant, n := words[:1], 1
		for _, r := range respellings()[strings.ToLower(words[0])] {
			if len(r.heard) <= len(words) && slices.EqualFunc(r.heard, words[:len(r.heard)], strings.EqualFold) {
				meant, n = r.meant, len(r.heard)
				break
			}
		}
		out, words = append(out, meant...), words[n:]
	}
	return out
}

// joinSpoken writes a command's spoken symbols as a shell needs them: "dash r f src slash old" is "-rf src/old".
func joinSpoken(words []string) string {
	var out []string
	glued, spelling := false, false // the next word joins the last; single letters are extending a flag
	for i, word := range words {
		symbol, end := symbols()[strings.ToLower(word)], len(out)-1
		operand := i > 1 && mayStartPath(out[end])
		switch {
		case symbol == "-" && !glued:
			out, glued, spelling = append(out, "-"), true, true
		case symbol == "|":
			out, glued, spelling = append(out, "|"), false, false
		case symbol == "." && i == len(words)-1 && (!glued || out[end] == "--"):
			out = append(out, symbol)
		case symbol != "" && i > 0 && (glued || operand && symbol != "~"):
			out[end] += symbol
			glued = true
		case symbol != "":
			out, glued, spelling = append(out, symbol), true, false
		case glued && out[end] == "-" && len(word) > 3:
			out[end], glued, spelling = "--"+strings.ToLower(word), false, false
		case glued || spelling && len(word) == 1 && unicode.IsLetter(rune(word[0])):
			if spelling && out[0] == "rm" {
				word = strings.ToLower(word)
			}
			out[end] += word
			glued = false
		default:
			out, spelling = append(out, word), false
		}
	}
	return strings.Join(out, " ")
}

// mayStartPath leaves out flags and the mode of "chmod 777 slash".
func mayStartPath(word string) bool { return word[0] != '-' && word != "777" }
