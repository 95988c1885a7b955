// Package job runs programs in terminals that outlive a tool call.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"voxa/core/job/output"
	"voxa/core/job/policy"
	"voxa/core/job/screen"
	"voxa/core/job/tty"
	"voxa/core/proc"
)

// The statuses of a job.
const (
	Running = "running"
	Exited  = "exited"
	Killed  = "killed"
)

const (
	// MaxInput bounds one write.
	MaxInput = 1 << 20
	// killGrace is how long a job gets to exit by itself.
	killGrace = 2 * time.Second
)

// Info describes a job at one moment.
type Info struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Command  string `json:"command"`
	Dir      string `json:"workdir"`
	PID      int    `json:"pid"`
	Status   string `json:"status"`
	ExitCode *int   `json:"exit_code"`
	Signal   string `json:"signal,omitempty"`
	// Cause completes "killed …", such as "at its time limit".
	Cause   string    `json:"cause,omitempty"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
}

// State completes "The job …".
func (i Info) State() string {
	switch i.Status {
	case Running:
		return "is running"
	case Killed:
		return fmt.Sprintf("was killed %s (exit code %d)", cmp.Or(i.Cause, "by "+i.Signal), *i.ExitCode)
	}
	return fmt.Sprintf("exited with code %d", *i.ExitCode)
}

// Job is one program and what it has printed.
type Job struct {
	ID string
	// Notify asks for word of the exit.
	Notify  bool
	pool    *Pool
	process *tty.Process
	done    chan struct{}

	typing sync.Mutex // guards draft, and orders writes
	draft  policy.Draft

	mu     sync.Mutex // guards all below
	info   Info
	cause  string
	lines  output.Buffer
	screen *screen.Screen
	// printed, when someone waits, is closed at the next output.
	printed chan struct{}
	// input is where the output stood at the last write, and found is the last pattern seen since.
	input mark
	found finding
}

// Info describes the job now.
func (j *Job) Info() Info {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.info
}

func (j *Job) take(p []byte) (answer []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines.Write(p)
	if j.printed != nil {
		close(j.printed)
		j.printed = nil
	}
	return j.screen.Write(p)
}

func (j *Job) settle() {
	j.mu.Lock()
	defer j.mu.Unlock()
	exit := j.process.Exit()
	j.info.Status, j.info.ExitCode, j.info.Signal, j.info.Cause, j.info.Ended = Exited, &exit.Code, exit.Signal, j.cause, time.Now()
	if j.cause != "" || exit.Signal != "" {
		j.info.Status = Killed
	}
}

// Read returns lines of output. FullScreen says that View would show them better.
func (j *Job) Read(q output.Query) (page output.Page, fullScreen bool) {
	j.process.CatchUp()
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lines.Read(q), j.screen.FullScreen()
}

// View is what the terminal shows. Its cursor counts from 0.
type View struct {
	Lines []string `json:"lines"`
	tty.Size
	CursorCol int `json:"cursor_col"`
	CursorRow int `json:"cursor_row"`
}

// View renders the screen, without the blank rows at its end.
func (j *Job) View(colours bool) (view View) {
	j.process.CatchUp()
	j.mu.Lock()
	defer j.mu.Unlock()
	view.Lines = strings.Split(strings.TrimRight(j.screen.Text(colours), " \r\n"), "\n")
	view.Cols, view.Rows = j.screen.Size()
	view.CursorCol, view.CursorRow = j.screen.Cursor()
	return view
}

// Tail is the last lines that a person would see: of the screen, for a full-screen program.
func (j *Job) Tail(count int) []string {
	page, fullScreen := j.Read(output.Query{Limit: count})
	if fullScreen {
		return j.View(false).Lines
	}
	return page.Lines
}

// Write types text and then the named keys, and returns how many bytes that was.
func (j *Job) Write(ctx context.Context, text string, keys []string) (int, error) {
	j.typing.Lock()
	defer j.typing.Unlock()
	text, err := j.withKeys(text, keys)
	if err != nil {
		return 0, err
	}
	if len(text) > MaxInput {
		return 0, fmt.Errorf("the input is over the limit of %d MB, so nothing was sent; put it in a file", MaxInput>>20)
	}
	dir := cmp.Or(proc.Process{PID: j.process.PID}.Dir(), j.Info().Dir)
	if err := j.pool.policy.Typed(j.draft, text, dir); err != nil {
		return 0, err
	}
	j.mu.Lock()
	j.input, j.found = mark{j.lines.Finished(), j.lines.Unfinished()}, finding{}
	j.mu.Unlock()
	sent, err := j.process.Write(ctx, text)
	_, j.draft = j.draft.Type(text[:sent])
	return sent, j.explain(err)
}

func (j *Job) withKeys(text string, names []string) (string, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	pieces := []string{text}
	for _, name := range names {
		key, err := j.screen.Key(name)
		if err != nil {
			return "", err
		}
		pieces = append(pieces, key)
	}
	return strings.Join(pieces, ""), nil
}

// Resize changes the terminal's size. A zero keeps that dimension.
func (j *Job) Resize(size tty.Size) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	cols, rows := j.screen.Size()
	size = tty.Size{Cols: cmp.Or(size.Cols, cols), Rows: cmp.Or(size.Rows, rows)}
	if err := j.process.Resize(size); err != nil {
		return j.explain(err)
	}
	j.screen.Resize(size.Cols, size.Rows)
	j.lines.Width = size.Cols
	return nil
}

func (j *Job) explain(err error) error {
	if errors.Is(err, tty.ErrEnded) {
		return fmt.Errorf("%s has ended; read its output, or spawn it again", j.ID)
	}
	return err
}

// Kill ends the job and all that it started, even if its own program has exited. The cause completes "killed …".
func (j *Job) Kill(cause string) error {
	j.blame(cause)
	if err := tty.End(j.pool.mark+j.ID, killGrace, j.process); err != nil {
		return err
	}
	<-j.done
	return nil
}

func (j *Job) blame(cause string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.process.Ended() {
		j.cause = cmp.Or(j.cause, cause)
	}
}

func (j *Job) size() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.lines.Size() + j.screen.Footprint()
}
