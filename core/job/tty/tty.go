// Package tty runs a program on a pseudo-terminal. Jobs and hosted sessions share it.
package tty

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"voxa/core/proc"
)

// Term is the value of TERM that describes these terminals.
const Term = "TERM=xterm-256color"

// The largest terminal.
const (
	MaxCols = 1000
	MaxRows = 500
)

// Size is a terminal's, in characters.
type Size struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
}

// Check refuses a size that no terminal has.
func (s Size) Check() error {
	if s.Cols < 2 || s.Cols > MaxCols || s.Rows < 1 || s.Rows > MaxRows {
		return fmt.Errorf("a terminal cannot have %d columns and %d rows; use 2 to %d columns and 1 to %d rows", s.Cols, s.Rows, MaxCols, MaxRows)
	}
	return nil
}

// Exit is how a program ended. After a signal, Code is 128 plus its number, as in a shell.
type Exit struct {
	Code   int
	Signal string
}

// Process is a program that leads a session of its own on a terminal.
type Process struct {
	PID    int
	master *os.File
	raw    syscall.RawConn
	// exit is set before exited closes; done closes once the output up to then is delivered.
	exit         Exit
	exited, done chan struct{}
	closed       atomic.Bool
	// turn is held by the one writer, and guards column: the bytes typed since a line last ended.
	turn   chan struct{}
	column int
	// reading guards buffer, and keeps the calls of output in the order of their bytes.
	reading sync.Mutex
	buffer  [4 << 10]byte // what a terminal gives at a time
	output  func([]byte) (answer []byte)
}

// Start runs cmd. Output gets all that it prints, one call at a time, and whatever that returns is typed.
func Start(cmd *exec.Cmd, size Size, output func([]byte) (answer []byte)) (*Process, error) {
	master, slave, err := open()
	if err != nil {
		return nil, fmt.Errorf("cannot open a terminal (%w); end some jobs or terminal windows", err)
	}
	p := &Process{master: master, output: output, exited: make(chan struct{}), done: make(chan struct{}), turn: make(chan struct{}, 1)}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = slave, slave, slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if p.raw, err = master.SyscallConn(); err == nil {
		if err = p.Resize(size); err == nil {
			err = cmd.Start()
		}
	}
	if err != nil {
		return nil, errors.Join(err, master.Close(), slave.Close())
	}
	p.PID = cmd.Process.Pid
	go p.wait(cmd, slave)
	go p.pump()
	return p, nil
}

// open returns a master that has deadlines, which the library's blocking one lacks.
func open() (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	_ = unix.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), "terminal"), slave, nil
}

// wait holds the slave until the exit, so a program that closes its terminal can open it again.
func (p *Process) wait(cmd *exec.Cmd, slave *os.File) {
	if leader, alive := proc.Get(p.PID); alive {
		_ = leader.Wait(context.Background()) // unlike cmd.Wait, it ties up no thread
	}
	_ = cmd.Wait()
	p.exit.Code = cmd.ProcessState.ExitCode()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		p.exit = Exit{Code: 128 + int(status.Signal()), Signal: unix.SignalName(status.Signal())}
	}
	_ = p.master.SetReadDeadline(time.Now()) // wakes pump, which clears it once exited has closed
	close(p.exited)
	_ = slave.Close()
}

func (p *Process) control(use func(fd int) error) (err error) {
	if p.raw.Control(func(fd uintptr) { err = use(int(fd)) }) != nil {
		return ErrEnded
	}
	return err
}

// Done closes when the program has ended and all of its output is delivered.
func (p *Process) Done() <-chan struct{} { return p.done }

// Ended reports whether Done has closed.
func (p *Process) Ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Exit is valid once Done has closed.
func (p *Process) Exit() Exit { return p.exit }

// Resize changes the terminal's size, which the program learns by a signal.
func (p *Process) Resize(size Size) error {
	if err := size.Check(); err != nil {
		return err
	}
	return p.control(func(fd int) error {
		return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(size.Cols), Row: uint16(size.Rows)})
	})
}

// Hangup closes the terminal, as closing its window would.
func (p *Process) Hangup() {
	p.closed.Store(true)
	_ = p.master.Close()
}
