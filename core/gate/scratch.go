package gate

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Turn is what Claude has done since the person last spoke. What it alone made in that time, it may throw away.
type Turn interface {
	// FirstNamed is when a tool call first held this name.
	FirstNamed(name string) (time.Time, bool)
	// EditedFrom lists the versions of a file from which Claude's edits, and nobody else's, lead to this one.
	EditedFrom(file string, now Version) []Version
}

const (
	// maxScratch is how many entries of a folder are looked at. A larger folder holds.
	maxScratch = 5000
	// clockTick is how far the times on files can lag the clock.
	clockTick = 10 * time.Millisecond
)

// isOwnScratch reports whether a folder of the project, whose name alone does not make it disposable, is Claude's to delete.
func (j *judge) isOwnScratch(folder string) bool {
	rest, inProject := j.inProject(folder)
	if !inProject || rest == "" || j.unsettled || !j.canSee(folder) {
		return false
	}
	if j.isMissing(folder) {
		// Nothing would be lost. Without a turn the command is only being tried out, perhaps far from its project.
		return j.dir == j.ctx.Dir && !isUsualFolder(rest) && (j.ctx.Turn != nil || namesExperiment(rest))
	}
	if j.ctx.Turn == nil {
		return false
	}
	// Age alone would not do: the person, or another session, may have made the folder meanwhile.
	for ; rest != "."; rest = path.Dir(rest) {
		named, ok := j.ctx.Turn.FirstNamed(path.Base(rest))
		if since := named.Add(-clockTick); ok && !isUsualFolder(rest) && bornAfter(path.Join(j.ctx.Project, rest), since) {
			return j.isAllNewer(folder, since) && !j.holdsSource(folder)
		}
	}
	return false
}

// isAllNewer reports whether a folder and all that is in it were made after a time. What was moved there keeps its age.
func (j *judge) isAllNewer(folder string, since time.Time) bool {
	seen := 0
	return j.isFolder(folder) && filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		if seen++; err != nil || seen > maxScratch || !j.spend(workPerLookup) || !bornAfter(file, since) {
			return fs.ErrInvalid
		}
		if entry.IsDir() && matches(entry.Name(), regenerableNames) {
			return fs.SkipDir
		}
		return nil
	}) == nil
}

// isUsualFolder reports whether a path in the project is named like source or data.
func isUsualFolder(rest string) bool {
	names := arguments(strings.Split(rest, "/"))
	return names.include(sourceNames) || mentions(rest, dataNames) || mentions(rest, keptNames) ||
		listed(names.last(), layoutNames) || strings.HasPrefix(rest, ".")
}

// namesExperiment reports whether a path reads like something made to try an idea, such as issue_123, sphinx_test or app_b.
func namesExperiment(rest string) bool {
	return slices.ContainsFunc(strings.Split(rest, "/"), func(name string) bool {
		words := arguments(wordsOf(name))
		qualified := len(words) > 1 && words.include("test testing new a b out output") && !words.include(testSupportWords)
		return qualified || words.include(experimentWords) || listed(strings.TrimRight(name, "_0123456789"), "app pkg mod test dir") && name[len(name)-1] <= '9'
	})
}

// hasNothingToLose reports whether restoring a file from Git's index would undo only this turn's edits, or none.
func (j *judge) hasNothingToLose(file string) bool {
	if j.unsettled || !j.canSee(file) {
		return false
	}
	staged, tracked := indexedVersion(j.gitIndex(file))
	if !tracked {
		return false
	}
	now := VersionOf(file)
	return now == staged || j.isMissing(file) || j.ctx.Turn != nil && slices.Contains(j.ctx.Turn.EditedFrom(file, now), staged)
}
