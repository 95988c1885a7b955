package gate

import (
	"cmp"
	"maps"
	"path"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Limits, all far above real use. Past one, the command holds.
const (
	maxText       = 256 << 10 // bytes of one script
	maxFrames     = 2000      // calls deep in the parser, and levels of the tree that it builds
	maxDepth      = 100       // nested blocks, substitutions, wrappers and functions
	maxWork       = 16 << 20  // bytes expanded, counting workPerStep for each word
	workPerStep   = 64
	workPerLookup = 1024 // for a program looked up in the tables, or a path in them or on the disk
	maxPath       = 4096 // no system takes a longer path, so one counts as unknown
	maxShown      = 80   // characters of a name in a reason
)

// severity ranks a finding.
type severity int

const (
	ordinary severity = iota
	// firm findings hold whatever the person's allow rules say.
	firm
	// floor findings are also refused by the PTY server.
	floor
)

// judge follows one command as a shell would, without running anything, and keeps the first finding.
type judge struct {
	scope
	ctx         Context
	least       severity // lesser findings are ignored
	verdict     Verdict
	work, depth int
	files       map[string]string // what the command has written so far, by absolute path
	indexes     map[string][]byte // of the Git repositories read so far, by folder
	made        []string          // folders that the command has created
	stowed      []string          // where it has moved or linked folders of data
	calling     []string          // functions being followed
	started     bool              // a program has run, and may have made folders
	unsettled   bool              // the disk may not show what the next step will find: files have moved, or the folder is a guess
}

// scope is what a subshell gets a copy of.
type scope struct {
	dir, previousDir string
	stayedIn         string // where the shell still is, after a cd that will fail
	vars             map[string]variable
	funcs            map[string]*syntax.Stmt
	params           []string // $0, $1, …; nil when unknown
	allowed          bool     // an allow rule matched a command around this one
	elsewhere        bool     // on another machine or in a container
	throwaway        bool     // inside a new container that mounts nothing
}

type variable struct {
	values   []string // more than one for an array
	exported bool
}

func newJudge(c Context, least severity) *judge {
	c.Dir = path.Clean(cmp.Or(c.Dir, c.Project, unknownVariable+"PWD"))
	c.Project = path.Clean(cmp.Or(c.Project, c.Dir))
	c.Home = path.Clean(cmp.Or(c.Home, "/root"))
	c.VoxaHome = path.Clean(cmp.Or(c.VoxaHome, c.Home+"/.voxa"))
	c.ClaudeDir = path.Clean(cmp.Or(c.ClaudeDir, c.Home+"/.claude"))
	if c.Policy != "" && !path.IsAbs(c.Policy) {
		c.Policy = path.Join(c.Project, c.Policy)
	}
	return &judge{ctx: c, least: least, files: map[string]string{}, indexes: map[string][]byte{},
		dir: c.Dir, vars: map[string]variable{}, funcs: map[string]*syntax.Stmt{}}
}

func (j *judge) hold(reason string) { j.report(ordinary, reason) }

func (j *judge) report(level severity, reason string) {
	if !j.verdict.Hold && level >= j.least && (level > ordinary || !j.allowed) {
		j.verdict = Verdict{Hold: true, Reason: reason}
	}
}

// spend charges for handling size bytes, and reports whether to go on.
func (j *judge) spend(size int) bool {
	if j.work += size + workPerStep; j.work > maxWork {
		j.report(floor, "expands to too much to check")
	}
	return !j.verdict.Hold
}

// enter goes one level deeper, and reports whether to go on. Each call needs a leave.
func (j *judge) enter() bool {
	if j.depth++; j.depth > maxDepth {
		j.report(floor, errTooDeep.Error())
	}
	return j.spend(0)
}

func (j *judge) leave() { j.depth-- }

// subshell calls do with a copy of the scope, and returns the copy as do left it.
func (j *judge) subshell(do func()) scope {
	outer := j.scope
	j.spend(workPerStep * (len(j.vars) + len(j.funcs)))
	j.vars, j.funcs = maps.Clone(j.vars), maps.Clone(j.funcs)
	do()
	inner := j.scope
	j.scope = outer
	return inner
}

// merge continues after one of several branches has run. What they disagree on becomes unknown.
func (j *judge) merge(branches ...scope) {
	j.scope = branches[0]
	for _, other := range branches[1:] {
		if other.dir != j.dir {
			j.dir = unknownVariable + "PWD"
		}
		maps.Copy(j.funcs, other.funcs)
		for name, theirs := range other.vars {
			if ours, set := j.vars[name]; set && strings.Join(ours.values, " ") != strings.Join(theirs.values, " ") {
				theirs.values = []string{unknownVariable + name}
			}
			j.vars[name] = theirs
		}
	}
}

// Text that the gate cannot know is written with a mark from Unicode's private area and a name.
// Marks are ordinary letters to the parser, so they follow a value through pipes, variables and eval.
const (
	unknownVariable = "\uE000" // followed by the variable's name
	unknownOutput   = "\uE001" // what some program printed
	downloaded      = "\uE002" // what came from the network
	everyProcess    = "\uE003" // the ids of a great many processes
	marks           = unknownVariable + unknownOutput + downloaded + everyProcess
)

func isUnknown(text string) bool {
	return strings.Contains(text, "\xEE\x80") && strings.ContainsAny(text, marks)
}

// shown makes a piece of a command fit to be part of a spoken sentence.
func shown(text string) string {
	var out []rune
	for _, r := range text {
		switch {
		case len(out) == maxShown:
			return string(out) + "…"
		case string(r) == unknownVariable:
			r = '$'
		case strings.ContainsRune(marks, r):
			r = '…'
		case !unicode.IsPrint(r):
			r = ' '
		}
		out = append(out, r)
	}
	return string(out)
}
