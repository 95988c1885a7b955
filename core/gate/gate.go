// Package gate decides whether a shell command may run unasked. It reads commands and never runs them.
// It guards against accidents; it is not a sandbox.
package gate

import (
	"path"

	"voxa/core/config"
)

// Context is where a command would run, and the person's own rules.
type Context struct {
	// Dir is the working folder. Project is the session's folder, which counts as data wherever it lies.
	Dir       string `json:"Dir"`
	Project   string `json:"Project"`
	Home      string `json:"Home"`
	VoxaHome  string `json:"VoxaHome"`
	ClaudeDir string `json:"ClaudeDir"`
	// Policy is the file of rules for PTY jobs, if there is one.
	Policy string `json:"Policy,omitempty"`
	// TempDirs adds to the system's usual temporary folders. Allow and Hold are globs over one command.
	TempDirs []string `json:"TempDirs"`
	Allow    []string `json:"Allow"`
	Hold     []string `json:"Hold"`
	// Turn is nil for a command that is only being tried out.
	Turn Turn `json:"-"`
}

// PolicyVariable names the file of rules for PTY jobs.
const PolicyVariable = "VOXCASTER_POLICY"

// NewContext describes a command that runs in dir, for a session whose folder is project (or dir, when empty).
func NewContext(cfg *config.Config, dir, project string) Context {
	if project == "" {
		project = dir
	}
	c := Context{
		Dir: dir, Project: project, Home: cfg.UserHome, VoxaHome: cfg.Home, ClaudeDir: cfg.ClaudeDir(),
		Policy: cfg.Expand(cfg.Env.Get(PolicyVariable)), Allow: cfg.GateAllow, Hold: cfg.GateHold,
	}
	if temp := cfg.Env.Get("TMPDIR"); path.IsAbs(temp) {
		c.TempDirs = []string{path.Clean(temp)}
	}
	return c
}

// Verdict is the gate's decision.
type Verdict struct {
	Hold bool
	// Reason completes "This …", such as "deletes src and everything in it".
	Reason string
}

// Command judges shell text. What cannot be parsed, or is past a limit, holds.
func Command(text string, c Context) Verdict {
	return decide(c, ordinary, func(j *judge) { j.script(text, "") })
}

// Argv judges a program and its arguments, which no shell will read.
func Argv(argv []string, c Context) Verdict {
	return decide(c, ordinary, func(j *judge) { j.run(argv, "") })
}

// Typed judges text written to a terminal, whose program may be a shell, a REPL or a SQL client.
// Text that is no command in any of them passes.
func Typed(text string, c Context) Verdict {
	return decide(c, ordinary, func(j *judge) { j.typed(text) })
}

// Edit judges a tool's change to one file. Only Voxa's own files hold.
func Edit(file string, c Context) Verdict {
	return decide(c, ordinary, func(j *judge) { j.edit(file) })
}

// FloorArgv is Argv for the few things that no rule may allow: deleting the root or home
// folder, formatting a disk, running a download in a shell, and fork bombs.
func FloorArgv(argv []string, c Context) Verdict {
	return decide(c, floor, func(j *judge) { j.run(argv, "") })
}

// FloorTyped is Typed for the few things that no rule may allow.
func FloorTyped(text string, c Context) Verdict {
	return decide(c, floor, func(j *judge) { j.typed(text) })
}

// decide holds what makes the rules panic, so that one odd command ends neither the daemon nor the PTY server's jobs.
func decide(c Context, least severity, examine func(*judge)) (verdict Verdict) {
	defer func() {
		if recover() != nil {
			verdict = Verdict{Hold: true, Reason: "could not be checked, because of a fault in Voxa"}
		}
	}()
	j := newJudge(c, least)
	examine(j)
	return j.verdict
}
