package tty

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// kernelHolds is more than a terminal keeps for its reader.
const kernelHolds = 256 << 10

func (p *Process) pump() {
	p.follow()
	<-p.exited
	// The program's last words are in the kernel by now. A child may hold the terminal open
	// or keep printing, so take what is there instead of waiting for the end.
	p.CatchUp()
	close(p.done)
	_ = p.master.SetReadDeadline(time.Time{})
	p.follow()
	p.Hangup()
}

// follow delivers output until the terminal ends or its deadline passes.
func (p *Process) follow() {
	more := true
	step := func(fd uintptr) (done bool) {
		n, err := p.deliver(int(fd))
		more = n > 0
		return !errors.Is(err, unix.EAGAIN)
	}
	for more && p.raw.Read(step) == nil {
	}
}

// CatchUp delivers what the program has printed by now, without waiting for more.
func (p *Process) CatchUp() {
	_ = p.control(func(fd int) error {
		for taken, n := 0, 1; n > 0 && taken < kernelHolds; taken += n {
			n, _ = p.deliver(fd)
		}
		return nil
	})
}

func (p *Process) deliver(fd int) (int, error) {
	p.reading.Lock()
	defer p.reading.Unlock()
	n, err := uninterrupted(readNow, fd, p.buffer[:])
	if n > 0 {
		if answer := p.output(p.buffer[:n]); len(answer) > 0 {
			_, _ = uninterrupted(unix.Write, fd, answer)
		}
	}
	return n, err
}

func uninterrupted(call func(int, []byte) (int, error), fd int, data []byte) (int, error) {
	for {
		if n, err := call(fd, data); !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}
