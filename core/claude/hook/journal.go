package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"voxa/core/gate"
)

// maxNoted is how much of a call's input the journal keeps.
const maxNoted = 32 << 10

// journal is a file of one turn's commands and edits, from which the gate tells what Claude itself made.
// A line that is lost only makes the gate ask.
type journal struct {
	path  string
	notes []note
}

// note is a call about to run or, with Done, an edit that has been made.
type note struct {
	At      time.Time    `json:"at"`
	Input   string       `json:"input,omitempty"`
	File    string       `json:"file,omitempty"`
	Version gate.Version `json:"version,omitzero"`
	Done    bool         `json:"done,omitempty"`
}

func (j *journal) record(m Message) {
	n := note{At: m.Began, Done: m.Event == PostToolUse}
	if file, edits := m.editedFile(); edits {
		n.File, n.Version = filepath.Clean(file), gate.VersionOf(file)
	} else if _, runs := m.Command(); !runs || n.Done {
		return
	}
	if !n.Done {
		n.Input = string(m.Input[:min(len(m.Input), maxNoted)])
	}
	const flags = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	file, err := os.OpenFile(j.path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.Mkdir(filepath.Dir(j.path), 0o700) == nil {
		file, err = os.OpenFile(j.path, flags, 0o600)
	}
	if err == nil {
		_ = json.NewEncoder(file).Encode(n)
		_ = file.Close()
	}
}

func (j *journal) read() []note {
	if j.notes == nil {
		data, _ := os.ReadFile(j.path)
		for line := range bytes.Lines(data) {
			if n := (note{}); json.Unmarshal(line, &n) == nil {
				j.notes = append(j.notes, n)
			}
		}
	}
	return j.notes
}

// FirstNamed looks for the name as a whole word.
func (j *journal) FirstNamed(name string) (time.Time, bool) {
	partsWords := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.", r)
	}
	for _, n := range j.read() {
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(n.Input, `\n`, " "), partsWords) {
			if word == name {
				return n.At, true
			}
		}
	}
	return time.Time{}, false
}

// EditedFrom follows a file from edit to edit, and starts again wherever something else has changed it.
func (j *journal) EditedFrom(file string, now gate.Version) (versions []gate.Version) {
	var last gate.Version
	editing := false
	for _, n := range j.read() {
		if n.File != file {
			continue
		}
		if explained := n.Done && editing || n.Version == last; !explained {
			versions = nil
		}
		versions, last, editing = append(versions, n.Version), n.Version, !n.Done
	}
	if last != now {
		return nil
	}
	return versions
}
