// Package policy decides what a job may run: a floor that nothing overrides, then the person's own rules.
package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"voxa/core/config"
	"voxa/core/gate"
	"voxa/core/job/tty"
)

type rules struct {
	AllowByDefault *bool    `toml:"allow_by_default"`
	Allow          []string `toml:"allow"`
	Deny           []string `toml:"deny"`
}

// Policy is read once, so that a job cannot loosen it.
type Policy struct {
	// Broken says why the file cannot be used. Everything is refused then.
	Broken error
	cfg    *config.Config
	path   string
	rules  rules
}

// Load reads the file that the environment names, if any.
func Load(cfg *config.Config) *Policy {
	p := &Policy{cfg: cfg, path: cfg.Expand(cfg.Env.Get(gate.PolicyVariable))}
	if p.path != "" {
		p.Broken = p.read()
	}
	return p
}

func (p *Policy) read() error {
	data, err := os.ReadFile(p.path)
	if err != nil {
		return fmt.Errorf("%s names a file that cannot be read (%w); correct the path or unset it", gate.PolicyVariable, err)
	}
	if err := config.DecodeTOML(p.path, data, &p.rules); err != nil {
		return err
	}
	if p.rules.AllowByDefault == nil && p.rules.Allow == nil && p.rules.Deny == nil { // a failed save, perhaps
		return fmt.Errorf("%s holds no rules; add some, or write allow_by_default = true", p.path)
	}
	for _, pattern := range slices.Concat(p.rules.Allow, p.rules.Deny) {
		if err := gate.CheckGlob(pattern); err != nil {
			return fmt.Errorf("%s: %w", p.path, err)
		}
	}
	return nil
}

// Spawn judges a program that would start in dir.
func (p *Policy) Spawn(argv []string, dir string) error {
	if p.Broken != nil {
		return refusal("%v, then restart this server", p.Broken)
	}
	// No shell will expand these, but whoever wrote them meant the home folder.
	meant := slices.Clone(argv)
	for i, arg := range argv {
		if rest, ok := strings.CutPrefix(arg, "$HOME"); ok {
			arg = "~" + rest
		}
		meant[i] = p.cfg.Expand(arg)
	}
	if verdict := gate.FloorArgv(meant, gate.NewContext(p.cfg, dir, "")); verdict.Hold {
		return floorRefusal(verdict)
	}
	if err := p.denied(argv); err != nil {
		return err
	}
	// A list of what is allowed would mean nothing if the rest were allowed too.
	open := p.rules.Allow == nil
	if p.rules.AllowByDefault != nil {
		open = *p.rules.AllowByDefault
	}
	line := strings.Join(argv, " ")
	if !open && !slices.ContainsFunc(p.rules.Allow, func(pattern string) bool { return gate.Glob(pattern, line) }) {
		return refusal("no allow rule in %s matches %.200q", p.path, line)
	}
	return nil
}

// Typed judges keys that would follow a draft, in a program working in dir.
func (p *Policy) Typed(draft Draft, keys, dir string) error {
	// Alone too, because the draft may be keys that another program took, such as a pager's q.
	if err := p.entered("", keys, dir); err != nil || draft == "" {
		return err
	}
	if err := p.entered(draft, keys, dir); err != nil {
		return fmt.Errorf("%w. The start of the line is still in the terminal; Ctrl-U clears it", err)
	}
	return nil
}

func (p *Policy) entered(draft Draft, keys, dir string) error {
	lines, _ := draft.Type(keys)
	if lines == "" {
		return nil
	}
	if verdict := gate.FloorTyped(lines, gate.NewContext(p.cfg, dir, "")); verdict.Hold {
		return floorRefusal(verdict)
	}
	return p.deniedScript(lines)
}

// denied tries a command as given, by its program's bare name, and as the script of a shell.
func (p *Policy) denied(argv []string) error {
	if len(p.rules.Deny) == 0 || len(argv) == 0 {
		return nil
	}
	name := filepath.Base(argv[0])
	given, bare := strings.Join(argv, " "), strings.Join(append([]string{name}, argv[1:]...), " ")
	for _, pattern := range p.rules.Deny {
		if gate.Glob(pattern, given) || gate.Glob(pattern, bare) {
			return refusal("%.200q matches the deny rule %q in %s", given, pattern, p.path)
		}
	}
	for i := 1; tty.IsShell(name) && i+1 < len(argv); i++ {
		if strings.HasPrefix(argv[i], "-") && !strings.HasPrefix(argv[i], "--") && strings.Contains(argv[i], "c") {
			return p.deniedScript(argv[i+1])
		}
	}
	return nil
}

func (p *Policy) deniedScript(script string) (err error) {
	if len(p.rules.Deny) == 0 {
		return nil
	}
	if file, notShell := syntax.NewParser().Parse(strings.NewReader(script), ""); notShell == nil {
		syntax.Walk(file, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok && err == nil {
				var argv []string
				for _, word := range call.Args {
					argv = append(argv, strings.Trim(script[word.Pos().Offset():word.End().Offset()], `"'`))
				}
				err = p.denied(argv)
			}
			return err == nil
		})
	}
	for line := range strings.Lines(script) {
		if err == nil {
			err = p.denied(strings.Fields(line))
		}
	}
	return err
}

func floorRefusal(verdict gate.Verdict) error {
	return refusal("this %s, which no rule can allow", verdict.Reason)
}

// ErrRefused is in every refusal.
var ErrRefused = errors.New("refused by policy")

func refusal(format string, args ...any) error {
	return fmt.Errorf("%w: %s. Do not look for a way around this; tell the user", ErrRefused, fmt.Sprintf(format, args...))
}
