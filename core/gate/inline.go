package gate

import (
	"path"
	"slices"
	"strings"
)

// Calls in Python, JavaScript, Ruby, Perl and PHP, by the end of their dotted name.
const (
	treeRemovers = `rmtree *.rmtree *.rm_rf *.rm_r *.remove_dir *.remove_entry* rm_rf remove_tree *.remove_tree rimraf rimraf.* *.rimrafSync
		*.removeSync *.emptyDirSync *.emptyDir fse.remove fs.remove Deno.remove File.deleteDirectory`
	fileRemovers = `os.remove os.unlink unlink *.unlink unlinkSync *.unlinkSync rm rmSync *.rmSync *.rm *.rmdir *.rmdirSync rmdirSync
		File.delete FileUtils.rm_f`
	commandRunners = `system *.system popen *.popen *.Popen Popen subprocess.* sp.run *check_call *check_output exec execSync *.execSync execFileSync *.execFileSync
		spawn *.spawn spawnSync *.spawnSync child_process.* cp.exec shell_exec passthru os.exec*`
	queryRunners = "*.execute *.executescript *.exec *.query *.run *.raw *.$executeRaw* *.$queryRaw* *.statement *.unprepared *.exec_driver_sql *.prepare"
	fileWriters  = "open *.writeFile* writeFile* *.appendFile* File.write File.open file_put_contents *.write_text *.write_bytes"
	evaluators   = "exec eval"
	signallers   = "kill os.kill process.kill Process.kill posix_kill"

	// erasingCalls need no argument to erase a table or more.
	erasingCalls = `*.dropDatabase *.drop_database *.drop_all *.dropAllTables *.drop_collection *.dropCollection *.flushall *.flushdb
		*.flushAll *.flushDb *.objects.all.delete *.objects.delete *.query.delete Schema.drop* *.delete_bucket *.terminate_instances *.delete_db_instance
		*.delete_table *.delete_stack`
	// sweepingCalls erase every row unless a condition narrows them.
	sweepingCalls = "*.deleteMany *.delete_many *.delete_all *.destroy_all db.*.remove db.*.drop db.drop"
)

// interpreter judges the code that an interpreter is given inline, or in a file that this command wrote.
func (j *judge) interpreter(c call) (out string, handled bool) {
	lang, inlineOptions := languageOf(c.name)
	if inlineOptions == "" || listed(c.name, "bun deno") && !c.args.include("-e --eval eval") {
		return "", false
	}
	rest := c.args.afterOptions(inlineOptions + " -m -W -X -r -I -d --require --import --loader")
	options := c.args[:len(c.args)-len(rest)]
	if i := slices.Index(options, "-m"); i >= 0 && lang == python {
		return j.run(c.args[i+1:], c.stdin), true
	}
	if lang == ruby && options.has("-i -i.* -pi.*") {
		j.touchAll(rest)
	}
	code := options.values(inlineOptions)
	if c.name == "deno" {
		code = rest.from(1)
	}
	text, written := j.files[j.resolve(rest.at(0))]
	switch {
	case len(code) > 0:
		if strings.Contains(c.stdin, downloaded) && matches(code.joined(), "exec(*stdin* *;exec(*stdin* eval(*stdin*") {
			j.runsDownload()
		}
		j.code(strings.Join(code, "\n"), lang, false)
	case len(rest) == 0 || rest[0] == "-":
		j.code(c.stdin, lang, false)
	case written:
		j.code(text, lang, true)
	case strings.Contains(rest[0], "/"):
		j.inspect(newCall(rest, c.stdin))
	default:
		script := newCall(rest, c.stdin)
		script.path = "./" + script.path
		j.inspect(script)
	}
	return j.reported(c), true
}

func languageOf(program string) (lang language, inlineOptions string) {
	switch program {
	case "python", "pypy", "ipython", "py":
		return python, "-c"
	case "node", "nodejs", "bun", "deno", "tsx", "ts-node", "zx":
		return javascript, "-e -p --eval --print"
	case "ruby", "perl":
		return ruby, "-e -E"
	case "php":
		return ruby, "-r"
	}
	return 0, ""
}

// code judges a program by the calls in it. A saved program is longer and tidies up after itself,
// so there only what plainly reaches for source or data holds.
func (j *judge) code(text string, lang language, saved bool) {
	if strings.HasPrefix(strings.TrimSpace(text), downloaded) {
		j.runsDownload()
	}
	if !j.spend(len(text)) {
		return
	}
	p := program{judge: j, tokens: tokenize(text, lang), saved: saved, scratchData: saved || strings.Contains(text, ":memory:")}
	p.spawns = strings.Contains(text, "subprocess") || strings.Contains(text, "child_process")
	p.undoAliases()
	if lang != python && strings.Contains(text, "fork while fork") || strings.Contains(text, "os.fork()") && matches(text, "*while*True:*os.fork()* *while*1:*os.fork()*") && len(text) < 100 {
		j.report(floor, forkBomb)
	}
	j.subshell(func() {
		for i, t := range p.tokens {
			if j.verdict.Hold {
				return
			}
			if t.kind == commandToken || t.kind == stringToken && lang == javascript && p.is(i-1, "$") { // Bun's and zx's $`…`
				p.shellText(t.text)
			} else if t.kind == nameToken && !p.is(i+1, ".") {
				p.call(i)
			}
		}
	})
}

// program is inline code being judged.
type program struct {
	*judge
	tokens      []token
	saved       bool
	spawns      bool // it imports a library that starts programs
	scratchData bool // its database is its own
}

func (p *program) call(i int) {
	if !p.is(i+1, "(") && !p.isKind(i+1, stringToken) && !matches(p.tokens[i].text, "*_all rm_r* unlink drop kill") {
		return
	}
	name, start := p.dottedName(i)
	if p.is(start-1, "def") || p.is(start-1, "function") || !p.spend(len(name)+workPerStep*(i-start)) {
		return
	}
	args := p.argumentsOf(i)
	first := firstArgument(args)
	if len(first) == 0 || matches(name, "*.write_text *.write_bytes") {
		first = p.tokens[start:i] // Path("x").unlink()
	}
	switch {
	case matches(name, treeRemovers):
		p.removes(p.value(first, 0), true)
	case matches(name, fileRemovers) && !strings.HasSuffix(name, "Path.rmdir") && name != "os.rmdir":
		p.removes(p.value(first, 0), hasToken(args, "recursive"))
	case matches(name, fileWriters):
		if !strings.HasSuffix(name, "open") || slices.ContainsFunc(args[min(len(first), len(args)):], isWriteMode) {
			p.guardSelf(p.resolve(p.withHome(p.value(first, 0))), false)
		}
	case signalsEveryProcess(name, args):
		p.hold(killsMany)
	case name == "os.chdir" || name == "process.chdir" || name == "Dir.chdir":
		p.dir = p.resolve(p.withHome(p.value(first, 0)))
	case listed(name, evaluators) && slices.ContainsFunc(args, func(t token) bool { return t.kind == nameToken && listed(t.text, "urlopen requests httpx fetch") }):
		p.runsDownload()
	case matches(name, commandRunners), matches(name, "*.exec *.run *.call run call") && p.spawns:
		p.runs(first, args)
	default:
		p.dataCall(name, args)
	}
}

func (p *program) dataCall(name string, args []token) {
	narrowed := slices.ContainsFunc(args, func(t token) bool { return t.kind != markToken }) || matches(name, "*where* *filter* *find_by*")
	switch {
	case p.scratchData:
	case matches(name, "*.updateMany *.update_many") && len(args) > 2 && args[0].text == "{" && args[1].text == "}":
		p.hold("changes every record of a collection")
	case matches(name, erasingCalls), matches(name, sweepingCalls) && !narrowed, matches(name, "*.truncate") && len(args) == 0 && name[0] < 'a':
		p.hold(resetsDatabase)
	case matches(name, queryRunners):
		for _, t := range p.spelledOut(args) {
			if t.kind == stringToken {
				p.sql(t.text)
				return
			}
		}
	}
}

// signalsEveryProcess finds a kill with -1 among its arguments.
func signalsEveryProcess(name string, args []token) bool {
	if !listed(name, signallers) {
		return false
	}
	for arg := firstArgument(args); len(arg) > 0; arg = firstArgument(args) {
		if slices.Equal(arg, []token{{markToken, "-"}, {nameToken, "1"}}) {
			return true
		}
		args = args[min(len(args), len(arg)+1):]
	}
	return false
}

func isWriteMode(t token) bool {
	return t.kind == stringToken && listed(t.text, "w a wb ab w+ r+ a+ wt")
}

func (p *program) removes(name string, recursive bool) {
	name = p.withHome(name)
	file := p.resolve(name)
	if walk := slices.Index(p.tokens, token{nameToken, "walk"}); walk >= 0 && isUnknown(name) && !p.saved {
		name = path.Join(p.value(firstArgument(p.argumentsOf(walk)), 0), "**")
	}
	rest, inProject := p.inProject(wholeFolder(file))
	top, _, _ := strings.Cut(rest, "/")
	if !recursive && strings.HasPrefix(name, unknownOutput) ||
		p.saved && (isUnknown(file) || inProject && rest != "" && !listed(top, sourceNames+" "+dataNames)) {
		return
	}
	if strings.Contains(name, unknownOutput) {
		name = strings.ReplaceAll(name, unknownOutput, unknownVariable+"path")
	}
	p.remove(name, recursive)
}

// runs judges a call that starts a program, given a line for the shell or a list of arguments.
func (p *program) runs(first, args []token) {
	if list := p.spelledOut(first); len(list) > 0 && list[0].text == "[" {
		first, args = list, list
	}
	var argv []string
	for i, t := range args {
		if t.kind == markToken && (t.text == "{" || t.text == "=") || i > 0 && args[i-1].text == "]" {
			break
		}
		if t.kind == stringToken {
			argv = append(argv, p.withHome(t.text))
		}
	}
	if len(first) > 0 && first[0].text != "[" && (len(argv) < 2 || strings.Contains(argv[0], " ")) {
		p.shellText(p.value(first, 0))
	} else if !p.saved || !slices.ContainsFunc(argv, isUnknown) {
		p.run(argv, "")
	}
}

func (p *program) shellText(text string) {
	if file := p.parse(text); file != nil && (!p.saved || !isUnknown(text)) {
		p.subshell(func() { p.block(file.Stmts, "") })
	}
}
