package hook

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"voxa/core/gate"
)

// Driven is the folder of markers, one for each Claude that Voxa drives. They let
// the hook gate those sessions, and no others, while the daemon is down.
type Driven string

// DrivenIn is the folder in a Voxa home.
func DrivenIn(home string) Driven { return Driven(filepath.Join(home, "driven")) }

func (d Driven) marker(pid int) string { return filepath.Join(string(d), strconv.Itoa(pid)+".json") }

// Mark puts a Claude under the gate. The rules travel in the marker, because a
// project can set a hook's environment.
func (d Driven) Mark(pid int, rules gate.Context) error {
	data, err := json.Marshal(rules)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	// Renamed so that no hook reads half of it; not synced, since a crash of the machine ends Claude too.
	partial := d.marker(pid) + ".new"
	if err := os.WriteFile(partial, data, 0o600); err != nil {
		return err
	}
	return os.Rename(partial, d.marker(pid))
}

// Unmark leaves a Claude alone again.
func (d Driven) Unmark(pid int) {
	_ = os.Remove(d.marker(pid))
	d.RevokePasses(pid)
}

// Marked lists the processes that have markers.
func (d Driven) Marked() (pids []int) {
	entries, _ := os.ReadDir(string(d))
	for _, entry := range entries {
		if pid, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json")); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (d Driven) rules(pid int) (rules gate.Context, marked bool) {
	data, err := os.ReadFile(d.marker(pid))
	if err != nil {
		return rules, false
	}
	_ = json.Unmarshal(data, &rules) // a damaged marker still gates, by the built-in rules
	return rules, true
}

func (d Driven) passes(pid int) string { return filepath.Join(string(d), strconv.Itoa(pid)+".passes") }

func (d Driven) pass(pid int, turn, command string) string {
	sum := sha256.Sum256([]byte(turn + "\x00" + strings.TrimSpace(command)))
	return filepath.Join(d.passes(pid), hex.EncodeToString(sum[:]))
}

// GrantPass lets one command, which the person approved, through the gate once in one turn.
func (d Driven) GrantPass(pid int, turn, command string) error {
	if err := os.MkdirAll(d.passes(pid), 0o700); err != nil {
		return err
	}
	return os.WriteFile(d.pass(pid, turn, command), nil, 0o600)
}

// RevokePasses drops the passes that were not used, and the turn's journal.
func (d Driven) RevokePasses(pid int) { _ = os.RemoveAll(d.passes(pid)) }

// usePass succeeds once, even for hooks that run together.
func (d Driven) usePass(pid int, turn, command string) bool {
	return os.Remove(d.pass(pid, turn, command)) == nil
}
