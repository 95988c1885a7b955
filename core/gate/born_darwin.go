package gate

import (
	"time"

	"golang.org/x/sys/unix"
)

// bornAfter reports whether a file is known to have been created, and last written, after a time.
func bornAfter(file string, since time.Time) bool {
	var info unix.Stat_t
	return unix.Lstat(file, &info) == nil && time.Unix(info.Btim.Unix()).After(since) && time.Unix(info.Mtim.Unix()).After(since)
}
