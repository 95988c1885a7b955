package tty

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	getAttributes = unix.TCGETS
	// longestLine is what the kernel keeps of a line that it edits, without its newline.
	longestLine = 4095
)

// readNow reads a terminal that never blocks. It does not tell Go's scheduler, which
// on the server's one thread would otherwise move to another at every slow read.
func readNow(fd int, into []byte) (int, error) {
	n, _, errno := unix.RawSyscall(unix.SYS_READ, uintptr(fd), uintptr(unsafe.Pointer(&into[0])), uintptr(len(into)))
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}
