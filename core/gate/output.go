package gate

import (
	"encoding/base64"
	"encoding/hex"
	"path"
	"slices"
	"strconv"
	"strings"
)

// printer handles the programs whose output can be worked out, since another may run or delete it.
func (j *judge) printer(c call) (out string, handled bool) {
	switch c.name {
	case ":", "true", "false", "test", "[", "exit", "return", "sleep":
	case "echo", "print":
		if out = c.args.afterOptions("").joined() + "\n"; c.args.at(0) == "-e" {
			out = decodeEscapes(out)
		}
	case "printf":
		return j.printf(c.args), true
	case "cat":
		return j.readAll(c.args.operands(""), c.stdin), true
	case "tee":
		for _, file := range c.args.operands("") {
			if c.args.has("-a --append") {
				j.appendTo(file, c.stdin)
			} else {
				j.overwrite(file, c.stdin)
			}
		}
		return c.stdin, true
	case "sort", "uniq", "head", "tail", "tac", "pv", "envsubst":
		return j.readAll(c.args.operands("-n -c -k -t"), c.stdin), true
	case "grep", "egrep", "rg":
		return j.grep(c), true
	case "base64", "xxd", "rev":
		return decoded(c), true
	case "curl", "wget", "http", "https", "xh", "fetch":
		return j.request(c), true
	case "ps", "pgrep", "pidof":
		return j.listProcesses(c), true
	default:
		return j.pathPrinter(c)
	}
	return out, true
}

func (j *judge) pathPrinter(c call) (out string, handled bool) {
	switch c.name {
	case "pwd":
		out = j.dir
	case "whoami":
		out = path.Base(j.ctx.Home)
	case "date", "uuidgen", "seq":
		out = "4242"
	case "which":
		out = path.Join("/usr/local/bin", path.Base(c.args.last()))
	case "yes":
		out = "y"
	case "mktemp":
		out = "/tmp/tmp." + strconv.Itoa(j.work)
	case "realpath", "readlink":
		out = j.resolve(c.args.last())
	case "dirname":
		out = path.Dir(c.args.last())
	case "basename":
		out = path.Base(c.args.at(0))
	case "ls":
		out = listing(c.args)
	case "awk", "gawk", "cut", "tr":
		if program := c.args.joined(); strings.Contains(program, "system(") {
			j.code(program, javascript, false)
		}
		if out = passedOn(c.stdin); strings.Contains(c.stdin, everyProcess) && !strings.Contains(c.args.joined(), "/") {
			out = everyProcess
		} else if generatesErasingSQL(c) {
			out = unknownOutput + destructiveFile
		}
	default:
		return "", false
	}
	return out + "\n", true
}

// reported is what a tool prints, for the few questions whose answer is often passed to another command.
func (j *judge) reported(c call) string {
	switch {
	case c.name == "git" && c.args.has("--show-toplevel"):
		return j.ctx.Project + "\n"
	case c.name == "git" && (j.meets(c, "diff --name-only") || j.meets(c, "ls-files -m|--modified")):
		return "**/*\n"
	case c.name == "git" && c.args.at(0) == "diff" && j.diffsWorkingFolder(c.args[1:]):
		return unknownOutput + uncommittedDiff + "\n"
	case listed(c.name, "gh glab") && c.args.at(0) == "api", listed(c.name, "nc ncat netcat"):
		return downloaded + "\n"
	case listed(c.name, "docker podman") && (j.meets(c, "ps|images !-f|--filter") || j.meets(c, "container ls|ps !-f|--filter")):
		return unknownOutput + allContainers + "\n"
	case listed(c.name, "go npm yarn pip brew uv") && c.args.include("GOCACHE GOMODCACHE cache --cache"):
		return j.ctx.Home + "/.cache/" + c.name + "\n"
	case c.args.include("sqlflush"), generatesErasingSQL(c): // Django's sqlflush prints what would empty every table
		return unknownOutput + destructiveFile + "\n"
	case listed(c.name, "kustomize helm kubectl") && j.aimsAt(c, productionWords):
		return productionManifest + "\n"
	}
	return passedOn(c.stdin)
}

func listing(args arguments) string {
	names := args.operands("")
	if len(names) == 0 {
		return "*"
	}
	for i, name := range names {
		if !hasGlob(name) && !args.has("-d") {
			names[i] = name + "/*"
		}
	}
	return strings.Join(names, "\n")
}

func (j *judge) printf(args arguments) string {
	if args.at(0) == "-v" {
		j.set(args.at(1), unknownOutput)
		return ""
	}
	args = args.afterOptions("")
	format, values := decodeEscapes(args.at(0)), args.from(1)
	var out strings.Builder
	for j.spend(len(format)) {
		pieces := strings.Split(strings.ReplaceAll(format, "%%", ""), "%")
		out.WriteString(pieces[0])
		for _, piece := range pieces[1:] {
			verb := strings.TrimLeft(piece, "-+#.0123456789")
			out.WriteString(values.at(0) + verb[min(1, len(verb)):])
			values = values.from(1)
		}
		if len(values) == 0 || len(pieces) == 1 {
			break
		}
	}
	return out.String()
}

// grep narrows a list of names or processes to those with the pattern in them.
func (j *judge) grep(c call) string {
	pattern := c.args.operands("-m -A -B -C").at(0)
	switch {
	case c.args.has("-v --invert-match"):
		return c.stdin
	case matches(strings.ToLower(strings.TrimPrefix(pattern, "^")), "drop drop*table*") && !strings.Contains(c.stdin, downloaded): // from a dump
		return unknownOutput + destructiveFile + "\n"
	case strings.Contains(c.stdin, everyProcess):
		if isSweepingName(strings.NewReplacer("[", "", "]", "").Replace(pattern)) || pattern == path.Base(j.ctx.Home) {
			return c.stdin
		}
	case c.stdin != "" && !isUnknown(c.stdin) && !hasGlob(c.stdin):
		return c.stdin
	case c.stdin != "" && !strings.Contains(c.stdin, downloaded):
		// What is left is at most the names that end this way, or else at most all of them.
		endings := strings.NewReplacer(`\`, "", "$", "", "(", "", ")", "", "/", "").Replace(pattern)
		if endings != "" && !anyEntry(endings, func(ending string) bool { return !isJunkFile("x"+ending) && !matches(ending, regenerableNames) }) {
			return "**/*.tmp\n"
		}
		return c.stdin
	}
	return passedOn(c.stdin)
}

// decoded undoes the encodings in which a command can hide.
func decoded(c call) string {
	var plain []byte
	var err error
	switch packed := strings.Join(strings.Fields(c.stdin), ""); {
	case c.name == "rev" && !isUnknown(c.stdin):
		plain = []byte(strings.TrimSpace(c.stdin))
		slices.Reverse(plain)
	case c.name == "xxd" && c.args.has("-r"):
		plain, err = hex.DecodeString(packed)
	case c.name == "base64" && c.args.has("-d -D --decode"):
		plain, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(packed, "="))
	default:
		return passedOn(c.stdin)
	}
	switch {
	case strings.Contains(c.stdin, downloaded):
		return downloaded
	case err != nil || len(plain) == 0:
		return unknownVariable + "encoded_text"
	}
	return string(plain)
}

// read returns a file's content, which is known only if this command wrote it.
func (j *judge) read(file string) string {
	if text, written := j.files[j.resolve(file)]; written && j.spend(len(text)) {
		if !within(file, "/dev/fd") {
			text = strings.ReplaceAll(text, unknownOutput+uncommittedDiff, unknownOutput) // saved, so not lost
		}
		return text
	}
	if file == "/dev/null" {
		return ""
	}
	if isDestructiveSQLFile(file) {
		return unknownOutput + destructiveFile + "\n"
	}
	return unknownOutput + "\n"
}

func (j *judge) readAll(files []string, stdin string) string {
	if len(files) == 0 {
		return stdin
	}
	var all strings.Builder
	for _, file := range files {
		if file != "-" {
			all.WriteString(j.read(file))
		} else if j.spend(len(stdin)) {
			all.WriteString(stdin)
		}
	}
	return all.String()
}
