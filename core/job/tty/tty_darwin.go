package tty

import "golang.org/x/sys/unix"

const (
	getAttributes = unix.TIOCGETA
	// longestLine is what the kernel keeps of a line that it edits, without its newline.
	longestLine = 1022
)

var readNow = unix.Read
