package git

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"voxa/core/phrase"
	"voxa/core/secret"
)

const (
	// maxDiffBytes is about what a voice model can take in without slowing.
	maxDiffBytes = 12 << 10
	maxLineBytes = 200
	// minShare is the least of a file that is worth showing.
	minShare = 400
)

// FileDiff is a changed file with the lines that it gains and loses.
type FileDiff struct {
	File
	Added   int  `json:"added"`
	Removed int  `json:"removed"`
	Binary  bool `json:"binary,omitempty"`
}

// Diff is everything that differs from the last commit, staged or not, tracked or not.
type Diff struct {
	Project string `json:"project"`
	Branch  string `json:"branch"`
	// Changed counts the files, and Added and Removed the lines. Files lists those that changed most.
	Changed int        `json:"changed"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	Files   []FileDiff `json:"files"`
	// Patch is in unified form, with secrets hidden. It is for reading, not for applying.
	Patch string `json:"patch"`
	// Condensed means that Patch leaves lines out, and Partial that the change was too large to count them all.
	Condensed bool `json:"condensed"`
	Partial   bool `json:"partial,omitempty"`
}

// Diff reads the changes and condenses them.
func (r *Repo) Diff(ctx context.Context) (Diff, error) {
	s, err := r.Status(ctx)
	if err != nil {
		return Diff{}, err
	}
	d := Diff{Project: s.Project, Branch: s.Branch, Changed: s.Changed}
	patches := map[string]*patch{}
	complete, err := r.readChanges(ctx, s, func(p *patch) {
		d.Added, d.Removed = d.Added+p.added, d.Removed+p.removed
		d.Partial = d.Partial || p.cut && bytes.HasPrefix(p.hunks, []byte("+")) // a new file, read in part
		p.hunks = bytes.Clone(p.hunks[:min(len(p.hunks), 2*maxDiffBytes)])
		patches[p.path] = p
	})
	if err != nil {
		return Diff{}, err
	}
	d.Partial = d.Partial || !complete
	d.Files = make([]FileDiff, len(s.all))
	for i, file := range s.all {
		d.Files[i].File = file
		if p := patches[file.Path]; p != nil {
			d.Files[i] = FileDiff{file, p.added, p.removed, p.binary}
		}
	}
	slices.SortStableFunc(d.Files, func(a, b FileDiff) int { return b.weight() - a.weight() })
	d.Files = slices.Clone(d.Files[:min(len(d.Files), maxListed)])
	d.condense(patches)
	return d, nil
}

func (f FileDiff) weight() int {
	if generated(f.Path) {
		return 0
	}
	return f.Added + f.Removed
}

func generated(file string) bool {
	return slices.ContainsFunc([]string{".lock", "-lock.json", "-lock.yaml", "go.sum", "Package.resolved", ".min.js", ".min.css", ".map"},
		func(suffix string) bool { return strings.HasSuffix(path.Base(file), suffix) })
}

// condense shares the room among the files. The small ones go first, so that the large get what they leave.
func (d *Diff) condense(patches map[string]*patch) {
	shown := d.Files[:min(len(d.Files), maxDiffBytes/minShare)]
	sections, room := make([]string, len(shown)), maxDiffBytes
	for i, file := range slices.Backward(shown) {
		var whole bool
		sections[i], whole = section(file, patches[file.Path], room/(i+1))
		room -= len(sections[i])
		d.Condensed = d.Condensed || !whole
	}
	if rest := d.Changed - len(shown); rest > 0 {
		sections, d.Condensed = append(sections, fmt.Sprintf("… and %s\n", phrase.Count(rest, "more file"))), true
	}
	d.Patch = strings.Join(sections, "")
}

func section(file FileDiff, p *patch, room int) (text string, whole bool) {
	text = fmt.Sprintf("diff %s (%s, +%d -%d)\n", visible(file.Path), file.Change, file.Added, file.Removed)
	switch {
	case p == nil:
		return text, true
	case p.binary:
		return text + "… binary\n", true
	case secretName(file.Path):
		return text + "… not shown, because it may hold secrets\n", false
	case generated(file.Path):
		return text + "… not shown, because it is generated\n", false
	}
	var body strings.Builder
	whole = true
	for line := range strings.Lines(secret.Mask(string(p.hunks))) {
		line = strings.TrimRight(line, "\r\n")
		kept := clip(line, maxLineBytes)
		if len(text)+body.Len()+len(kept) > room {
			return text + body.String() + "… and more\n", false
		}
		body.WriteString(kept + "\n")
		whole = whole && kept == line
	}
	return text + body.String(), whole
}

// Summary says the size of the change, and where most of it is.
func (d Diff) Summary() string {
	if d.Changed == 0 {
		return fmt.Sprintf("%s has no changes since the last commit.", d.Project)
	}
	var paths []string
	for _, file := range d.Files {
		paths = append(paths, file.Path)
	}
	added := phrase.Count(d.Added, "line")
	if d.Partial {
		added = "at least " + added
	}
	return fmt.Sprintf("%s has %s changed, with %s added and %d removed: %s.", d.Project, phrase.Count(d.Changed, "file"), added, d.Removed, nameSome(paths, d.Changed))
}
