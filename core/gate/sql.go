package gate

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const droppedWithData = "table database schema keyspace collection measurement materialized tablespace user role owned"

// sql judges statements. Comments and quoted text are data.
func (j *judge) sql(text string) {
	if j.least > ordinary || !j.spend(len(text)) {
		return
	}
	if strings.Contains(text, unknownOutput+destructiveFile) || strings.Contains(text, `\gexec`) && spellsErasingSQL(text) {
		j.hold("runs SQL whose source says that it erases data")
	}
	var created []string
	pending, inTransaction := "", false
	for _, words := range sqlStatements(text) {
		switch words.at(0) {
		case "begin", "start":
			if inTransaction = true; len(words) > 2 { // a procedure's first statement
				words = words[1:]
			}
		case "rollback":
			pending, inTransaction = "", false
		case "commit", "end":
			inTransaction = false
		case "create":
			if i := slices.Index(words, "table"); i > 0 && words.at(i+1) != "if" {
				created = append(created, words.at(i+1))
			}
		}
		if reason, table := sqlDanger(words); reason != "" && pending == "" && !slices.Contains(created, table) {
			pending = reason
		}
		if pending != "" && !inTransaction {
			break
		}
	}
	if pending != "" {
		j.hold(pending)
	}
}

// sqlDanger says what a statement destroys, and in which table.
func sqlDanger(words arguments) (reason, table string) {
	words = innerStatement(words)
	named := func(from int) string {
		rest := words.from(from)
		for listed(rest.at(0), "if exists table view only from by") {
			rest = rest[1:]
		}
		return rest.at(0)
	}
	switch words.at(0) {
	case "drop":
		if kind := words.at(1); listed(kind, droppedWithData) || words.last() == "cascade" {
			kind = strings.Replace(kind, "materialized", "stored view", 1)
			return strings.TrimSpace("deletes the " + shown(kind) + " " + shown(named(2))), named(2)
		}
	case "truncate":
		if table = named(1); table != "" && (len(words) == 2 || words[1] == "table" || !words.include("- the")) {
			return "erases every row of " + shown(table), table
		}
	case "delete":
		if table = named(1); words.at(1) == "from" && takesEveryRow(words) {
			return "deletes every row of " + shown(table), table
		}
	case "update":
		if table = named(1); words.include("set") && takesEveryRow(words) {
			return "changes every row of " + shown(table), table
		}
	case "alter":
		if i := slices.Index(words, "drop"); i > 0 && words.at(1) == "table" &&
			!listed(words.at(i+1), "constraint index key primary foreign default not check identity expression") {
			return "deletes a column of " + shown(named(2)) + " with its data", named(2)
		}
	case "match":
		if words.include("delete") && takesEveryRow(words) && !words.include("{") {
			return resetsDatabase, ""
		}
	}
	return "", ""
}

// innerStatement finds the change inside a statement that wraps one.
func innerStatement(words arguments) arguments {
	if !listed(words.at(0), "with do") && (words.at(0) != "explain" || !words.include("analyze")) {
		return words
	}
	i := slices.IndexFunc(words, func(word string) bool { return listed(word, "delete update truncate drop") })
	if i < 0 || listed(words.at(i-1), "for do") {
		return nil
	}
	return words[i:]
}

func takesEveryRow(words arguments) bool {
	i := slices.Index(words, "where")
	if i < 0 {
		return !words.include("limit using join")
	}
	condition := words[i+1:]
	if end := slices.IndexFunc(condition, func(word string) bool { return listed(word, "returning order") }); end >= 0 && !condition.include("limit") {
		condition = condition[:end]
	}
	return slices.ContainsFunc(strings.Split(condition.joined(), " or "), func(choice string) bool {
		return !slices.ContainsFunc(strings.Split(choice, " and "), func(test string) bool { return !isAlwaysTrue(strings.Fields(test)) })
	})
}

// isAlwaysTrue judges one test of a condition. An equals sign is not among its words.
func isAlwaysTrue(test arguments) bool {
	column, rest := test.at(0), test.from(1).joined()
	left, leftErr := strconv.Atoi(column)
	right, rightErr := strconv.Atoi(test.last())
	switch {
	case len(test) == 1:
		return column == "true" || left != 0
	case column == rest, test.joined() == "not false", rest == "like %", rest == "ilike %":
		return true
	case leftErr == nil && rightErr == nil:
		return test.include("!") && left != right || test.include("<") && left < right || test.include(">") && left > right
	}
	return matches(column, "id *.id rowid pk") && slices.Contains([]string{"> 0", "> - 1", "! 0", "< > 0", "is not null"}, rest)
}

// sqlStatements splits text into statements of lower-case words. A string other than % becomes one ? word.
func sqlStatements(text string) []arguments {
	statements := []arguments{nil}
	add := func(word string) { statements[len(statements)-1] = append(statements[len(statements)-1], word) }
	isWord := func(r rune) bool {
		return r == '_' || r == '.' || r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r)
	}
	for text = strings.ToLower(text); text != ""; {
		switch first := text[0]; {
		case strings.HasPrefix(text, "--"), first == '\\', first == '#':
			_, text, _ = strings.Cut(text, "\n")
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text, "*/")
		case first == '\'':
			var quoted string
			quoted, text, _ = strings.Cut(text[1:], "'")
			if listed(statements[len(statements)-1].last(), "execute exec immediate format") {
				statements = append(statements, sqlStatements(quoted)...)
			}
			if quoted != "%" {
				quoted = "?"
			}
			add(quoted)
		case strings.HasPrefix(text, "(select"): // its WHERE narrows nothing outside it
			_, text, _ = strings.Cut(text, ")")
			add("?")
		case first == '"' || first == '`':
			var name string
			name, text, _ = strings.Cut(text[1:], text[:1])
			add(name)
		case first == ';' || strings.HasPrefix(text, "\ngo\n") || strings.HasPrefix(text, "\n.") || strings.HasPrefix(text, "\ndrop table"):
			statements, text = append(statements, nil), text[1:]
		case first == '.' && len(statements[len(statements)-1]) == 0: // a dot command of SQLite
			_, text, _ = strings.Cut(text, "\n")
		case isWord(rune(first)):
			end := strings.IndexFunc(text, func(r rune) bool { return !isWord(r) })
			if end < 0 {
				end = len(text)
			}
			add(text[:end])
			text = text[end:]
		default:
			if strings.IndexByte("-<>{!", first) >= 0 {
				add(text[:1])
			}
			text = text[1:]
		}
	}
	return statements
}
