package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/google/renameio/v2"
)

const maxFileSize = 8 << 20

var (
	errOvertaken = errors.New("another program keeps changing it")
	updating     sync.Mutex
)

func load(path string) (*document, error) {
	d := &document{path: path}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return d, nil
	case err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileSize):
		return nil, fmt.Errorf("%s is not a file of at most %d MB, so Voxa left it alone; check what it is", path, maxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("Claude's settings cannot be read (%w); check the file's permissions", err)
	}
	d.text, d.exists = string(data), true
	return d, d.check()
}

func (d *document) check() error {
	body := strings.TrimPrefix(d.text, bom)
	if strings.Trim(body, space) == "" {
		return nil
	}
	if strings.HasPrefix(body, "\xff\xfe") || strings.HasPrefix(body, "\xfe\xff") {
		return fmt.Errorf("%s is saved as UTF-16, so Voxa left it alone; save it as UTF-8", d.path)
	}
	if wrong, is := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), new(json.RawMessage))); is {
		return d.broken(len(d.text)-len(body)+max(0, int(wrong.Offset)-1), wrong.Error())
	}
	if root := d.root(); !root.IsObject() {
		return d.broken(root.start, "it is not a JSON object")
	}
	return nil
}

// update edits the file. Claude writes it too and takes no lock, so an edit that was overtaken is made again.
func update(path string, edit func(*document) error) (changed bool, err error) {
	updating.Lock()
	defer updating.Unlock()
	for range 3 {
		var before *document
		if before, err = load(path); err != nil {
			return false, err
		}
		after := *before
		if err := edit(&after); err != nil || after == *before {
			return false, err
		}
		if err = save(before, &after); !errors.Is(err, errOvertaken) {
			break
		}
	}
	if err != nil {
		return false, fmt.Errorf("%s was left as it was, because it cannot be written (%w); put that right and try again", path, err)
	}
	return true, nil
}

// save replaces the file in one step, behind any link, with its mode and owner.
func save(before, after *document) error {
	target, linked := followLinks(after.path)
	info, err := os.Stat(target)
	mode := fs.FileMode(0o600)
	if err == nil {
		mode = info.Mode().Perm()
	}
	switch {
	case mode&0o200 == 0:
		return errors.New("it is read-only")
	case !after.exists && linked: // whatever keeps the link expects a file
		after.text += "{}\n"
	case !after.exists:
		return ifUnchanged(before, func() error { return os.Remove(target) })
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(target, renameio.WithTempDir(filepath.Dir(target)), renameio.WithStaticPermissions(mode))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if info != nil {
		owner := info.Sys().(*syscall.Stat_t)
		_ = pending.Chown(int(owner.Uid), int(owner.Gid))
	}
	if _, err := pending.WriteString(after.text); err != nil {
		return err
	}
	if err := pending.Sync(); err != nil { // the slow part, so it comes before the last look
		return err
	}
	return ifUnchanged(before, pending.CloseAtomicallyReplace)
}

func ifUnchanged(before *document, commit func() error) error {
	if now, err := load(before.path); err != nil || *now != *before {
		return errOvertaken
	}
	return commit()
}

// followLinks is filepath.EvalSymlinks for a file that may not exist yet.
func followLinks(path string) (target string, linked bool) {
	const mostLinks = 40
	for range mostLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir, path = resolved, filepath.Join(resolved, name)
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(next) {
			next = dir + "/" + next
		}
		path, linked = next, true
	}
	return path, linked
}
