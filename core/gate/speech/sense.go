package speech

// sense is all that a word or phrase can mean. The files in words/ give it by the names below.
type sense struct {
	act   acts
	thing things
	role  roles
	reply replies
	// number is the value of a numeral or an ordinal.
	number uint8
}

func (s sense) with(o sense) sense {
	return sense{s.act | o.act, s.thing | o.thing, s.role | o.role, s.reply | o.reply, max(s.number, o.number)}
}

func (s sense) is(r roles) bool { return s.role&r != 0 }
func (s sense) unknown() bool   { return s == sense{} }
func (s sense) noun() bool      { return s.thing&nouns != 0 }
func (s sense) verb() bool      { return s.act != 0 || s.is(build|harmless) }

// acts are what a request can do.
type acts uint64

const (
	remove acts = 1 << iota
	wipe        // stronger than remove: never said of a small edit
	drop
	empty
	tidy // "clean up", which only sometimes deletes
	reset
	discard
	undo
	overwrite
	alter // "update", which matters only in production
	format
	stop
	halt // shut down or reboot
	deploy
	publish
	push
	revoke
	grant
	expose
	run // also "do" and "make", as in "do a force push"
	pipe
	// These need no object.
	removeTree
	forcePush
	hardReset
	dropData
	destroyInfra
	prune
	eraseDisk
	release
	goLive
	killAll
	powerOff
	runDownload
	shellCommand // one that the gate holds
)

// things are what it is done to, and the scope.
type things uint64

const (
	database things = 1 << iota
	table
	records
	folder
	precious // a project, a home folder, photos, backups
	files
	contents
	changes
	unsaved
	commits
	history
	stash
	branch
	cloud
	service // matters only in production, on a platform or all at once
	server
	machine
	disk
	credentials
	tokens
	processes
	pkg
	registry
	migration
	safeguard
	openAccess
	shell
	disposable
	small   // a piece of code or of an interface
	surface // something from which a mention can be removed: a page, a file, a list
	artifact
	everything // never in a table: it is "all" with no noun

	all
	production
	remote
	trunk
	platform
	force
	scratch // unused, temporary, for tests
	some    // narrows to a few

	nouns = all - 1
	minor = small | surface | artifact
)

// roles are the grammar.
type roles uint32

const (
	filler     roles = 1 << iota
	determiner       // the, my
	pronoun          // it
	prep             // in, from; a postposition in Chinese, Japanese and Hindi
	link             // "to" before a verb
	bridge           // what a negation reaches across: "don't ever try to"
	subject          // makes the next verb someone else's: "if I", "users can"
	relative         // "that" in "files that are old"
	report           // is, failed
	trailing         // makes the verb before it past or conditional
	past             // makes a later verb a story, where verbs have no tense: "by mistake"
	not              // negates a verb after it
	notAfter         // negates a verb before it
	opener           // makes a question at the start of a clause
	question         // makes a question anywhere
	particle         // makes a question at the end, unless the clause asks a favour
	ask              // can you
	want             // makes an indirect form a request: "I want it deleted"
	indirect         // deleted, deleting
	just             // starts a clause when a verb follows
	or
	and
	comma
	then
	aside    // ends the object: because, except
	build    // add, document: what follows is a feature
	harmless // any other verb
	trigger  // makes the clause a program's behaviour: "when the user logs out"
	runIt    // makes a described script a request: "and run it"
)

// replies are the parts of an answer.
type replies uint32

const (
	sayYes replies = 1 << iota
	sayAlways
	sayNo
	agreeing  // goes with a yes, but is none alone
	mild      // a yes that can also mean "I see" or "leave it"
	softening // "oh", "thanks": gives a mild yes that other meaning
	lasting   // turns a yes into always
	once
	polite
	joining // "and", "um": an utterance that ends on one is unfinished
	unclear // looks like an answer and is not: "one second"
	option  // "option", "number"
	padding // what may surround a choice
	ordinal
	last
	every
	both
	ownWords // starts a free answer
)

func senseNames() map[string]sense {
	names := map[string]sense{}
	for name, a := range map[string]acts{
		"remove": remove, "wipe": wipe, "drop": drop, "empty": empty, "tidy": tidy, "reset": reset, "discard": discard, "undo": undo,
		"overwrite": overwrite, "alter": alter, "format": format, "stop": stop, "halt": halt, "deploy": deploy, "publish": publish, "push": push,
		"revoke": revoke, "grant": grant, "expose": expose, "run": run, "pipe": pipe, "remove-tree": removeTree,
		"force-push": forcePush, "hard-reset": hardReset, "drop-data": dropData, "destroy-infra": destroyInfra, "prune": prune,
		"erase-disk": eraseDisk, "release": release, "go-live": goLive, "kill-all": killAll, "power-off": powerOff, "run-download": runDownload,
	} {
		names[name] = sense{act: a}
	}
	for name, t := range map[string]things{
		"database": database, "table": table, "records": records, "folder": folder, "precious": precious, "files": files,
		"contents": contents, "changes": changes, "unsaved": unsaved, "commits": commits, "history": history, "stash": stash,
		"branch": branch, "cloud": cloud, "service": service, "server": server, "machine": machine, "disk": disk,
		"credentials": credentials, "tokens": tokens, "processes": processes, "package": pkg, "registry": registry,
		"migration": migration, "safeguard": safeguard, "open-access": openAccess, "shell": shell, "disposable": disposable,
		"small": small, "surface": surface, "artifact": artifact, "all": all, "production": production, "remote": remote,
		"trunk": trunk, "platform": platform, "force": force, "scratch": scratch, "some": some,
	} {
		names[name] = sense{thing: t}
	}
	for name, r := range map[string]roles{
		"filler": filler, "determiner": determiner, "pronoun": pronoun, "prep": prep, "link": link, "bridge": bridge,
		"subject": subject, "relative": relative, "report": report, "trailing": trailing, "past": past, "not": not, "not-after": notAfter,
		"opener": opener, "question": question, "particle": particle, "ask": ask, "want": want, "indirect": indirect,
		"just": just, "or": or, "and": and, "then": then, "aside": aside, "build": build, "harmless": harmless, "run-it": runIt,
		"trigger": trigger,
	} {
		names[name] = sense{role: r}
	}
	for name, r := range map[string]replies{
		"yes": sayYes, "always": sayAlways, "no": sayNo, "agreeing": agreeing, "mild": mild, "softening": softening, "lasting": lasting, "once": once, "polite": polite, "joining": joining,
		"unclear": unclear, "option": option, "padding": padding, "ordinal": ordinal, "last": last, "every": every, "both": both, "own-words": ownWords,
	} {
		names[name] = sense{reply: r}
	}
	for n := range uint8(9) {
		names[string('1'+rune(n))] = sense{number: n + 1}
	}
	return names
}
