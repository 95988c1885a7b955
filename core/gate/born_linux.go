package gate

import (
	"time"

	"golang.org/x/sys/unix"
)

// bornAfter reports whether a file is known to have been created, and last written, after a time.
func bornAfter(file string, since time.Time) bool {
	var info unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, file, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_MTIME, &info)
	return err == nil && info.Mask&unix.STATX_BTIME != 0 &&
		time.Unix(info.Btime.Sec, int64(info.Btime.Nsec)).After(since) && time.Unix(info.Mtime.Sec, int64(info.Mtime.Nsec)).After(since)
}
