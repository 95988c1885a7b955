package gate

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
)

// The text of a command cannot tell a branch from a file, or a new folder from an old one. These few
// questions go to the disk.

// canSee reports whether a path is one plain name on this machine.
func (j *judge) canSee(file string) bool {
	return !j.elsewhere && !isUnknown(file) && !hasGlob(file) && j.spend(workPerLookup)
}

// exists reports whether something is known to be at a path.
func (j *judge) exists(file string) bool {
	if !j.canSee(file) {
		return false
	}
	_, err := os.Lstat(file)
	return err == nil
}

// isFolder reports whether a path is known to be a folder.
func (j *judge) isFolder(file string) bool {
	if !j.canSee(file) {
		return false
	}
	info, err := os.Lstat(file)
	return err == nil && info.IsDir()
}

// isMissing reports whether a path is known to lead to nothing.
func (j *judge) isMissing(file string) bool {
	if !j.canSee(file) {
		return false
	}
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}

// isVacant is isMissing in a project that exists.
func (j *judge) isVacant(file string) bool { return j.isMissing(file) && j.exists(j.ctx.Project) }

// holdsSource reports whether Git tracks files in a folder of the project, as it may in one called bin or build.
func (j *judge) holdsSource(folder string) bool {
	rest, inProject := j.inProject(folder)
	if !inProject || isRegenerable(rest) || arguments(strings.Split(rest, "/")).include(committedOutputs) || !j.isFolder(folder) {
		return false
	}
	return listsFolder(j.gitIndex(folder))
}

// gitIndex returns the file in which the repository around a path lists what it tracks, and the path's name there.
func (j *judge) gitIndex(file string) (index []byte, name string) {
	root := path.Dir(file)
	for ; !j.exists(root + "/.git"); root = path.Dir(root) {
		if root == "/" || root == "." {
			return nil, ""
		}
	}
	name, _ = under(file, root)
	if index, read := j.indexes[root]; read {
		return index, name
	}
	gitDir := root + "/.git"
	if link, err := os.ReadFile(gitDir); err == nil { // a worktree or a submodule
		if gitDir = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")); !path.IsAbs(gitDir) {
			gitDir = path.Join(root, gitDir)
		}
	}
	j.indexes[root], _ = os.ReadFile(gitDir + "/index")
	return j.indexes[root], name
}

// listsFolder looks for a path that starts with the folder. In the index a path follows its length, in two bytes.
func listsFolder(index []byte, folder string) bool {
	for {
		before, after, found := bytes.Cut(index, []byte(folder+"/"))
		if !found || len(before) >= 2 && before[len(before)-2] == 0 {
			return found
		}
		index = after
	}
}

// Version tells one state of a file from another as Git does, by when it was written and its size.
type Version struct {
	Seconds uint32 `json:"seconds"`
	Nanos   uint32 `json:"nanos"`
	Size    uint32 `json:"size"`
}

// VersionOf is zero for anything but a plain file.
func VersionOf(file string) Version {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return Version{}
	}
	return Version{uint32(info.ModTime().Unix()), uint32(info.ModTime().Nanosecond()), uint32(info.Size())}
}

// indexedVersion finds the version of a file that Git last saw unchanged.
func indexedVersion(index []byte, name string) (version Version, found bool) {
	const timeAt, sizeAt, lengthAt = 8, 36, 60 // in an entry
	at := bytes.Index(index, append(binary.BigEndian.AppendUint16(nil, uint16(len(name))), name+"\x00"...)) - lengthAt
	if at < 0 {
		return version, false
	}
	number := func(offset int) uint32 { return binary.BigEndian.Uint32(index[at+offset:]) }
	version = Version{number(timeAt), number(timeAt + 4), number(sizeAt)}
	return version, version != Version{}
}
