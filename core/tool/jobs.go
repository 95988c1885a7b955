package tool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"voxa/core/event"
	"voxa/core/job"
	"voxa/core/job/link"
)

const (
	defaultJobLines = 20
	maxJobLines     = 500
	spokenJobs      = 6
)

type jobName struct {
	Job string `json:"job" jsonschema:"the job's id, or words of its title or command, such as: dev server"`
}

type readJobArgs struct {
	jobName
	Last int `json:"last,omitempty" jsonschema:"how many lines; 20 by default"`
}

type jobsReply struct {
	Reply
	Jobs []event.Job `json:"jobs"`
}

type jobReply struct {
	Reply
	Job      string   `json:"job"`
	Status   string   `json:"status"`
	ExitCode *int     `json:"exit_code,omitempty"`
	Lines    []string `json:"lines,omitzero"`
}

func aboutJob(info job.Info, message string) jobReply {
	return jobReply{Message: message, Job: info.ID, Status: info.Status, ExitCode: info.ExitCode}
}

// Jobs are the tools for the persistent terminals that Claude has started.
func Jobs(board *link.Board) []Tool {
	return []Tool{
		New("list_jobs", Reads, func(context.Context, Caller, struct{}) (jobsReply, error) {
			jobs := board.Jobs()
			return jobsReply{Reply{Message: describeJobs(jobs)}, jobs}, nil
		}),
		New("read_job", Reads, func(ctx context.Context, _ Caller, a readJobArgs) (jobReply, error) {
			if a.Last < 0 || a.Last > maxJobLines {
				return jobReply{}, fmt.Errorf("last is %d; ask for 1 to %d lines", a.Last, maxJobLines)
			}
			info, lines, err := board.Read(ctx, a.Job, cmp.Or(a.Last, defaultJobLines))
			if err != nil {
				return jobReply{}, err
			}
			reply := aboutJob(info, link.Summary(info, lines[max(0, len(lines)-3):]))
			reply.Lines = append([]string{}, lines...)
			return reply, nil
		}),
		New("stop_job", Changes, func(ctx context.Context, _ Caller, a jobName) (jobReply, error) {
			info, err := board.Stop(ctx, a.Job)
			if err != nil {
				return jobReply{}, err
			}
			if info.Status != job.Killed {
				return aboutJob(info, alreadyEnded(info)), nil
			}
			return aboutJob(info, fmt.Sprintf("Stopped “%s”.", info.Title)), nil
		}),
		New("watch_job", Changes, func(ctx context.Context, _ Caller, a jobName) (jobReply, error) {
			info, err := board.Watch(ctx, a.Job)
			if err != nil {
				return jobReply{}, err
			}
			if info.Status != job.Running {
				return aboutJob(info, alreadyEnded(info)), nil
			}
			return aboutJob(info, fmt.Sprintf("I'll tell you when “%s” ends.", info.Title)), nil
		}),
	}
}

func alreadyEnded(info job.Info) string {
	return fmt.Sprintf("The job “%s” has already ended: it %s.", info.Title, info.State())
}

// describeJobs names the running jobs first, then the latest finished ones.
func describeJobs(jobs []event.Job) string {
	if len(jobs) == 0 {
		return "There are no jobs."
	}
	var running, finished []string
	for _, j := range slices.Backward(jobs) {
		switch j.Status {
		case job.Running:
			running = append(running, fmt.Sprintf("“%s” is running.", j.Title))
		case job.Killed:
			finished = append(finished, fmt.Sprintf("“%s” was stopped.", j.Title))
		default:
			finished = append(finished, fmt.Sprintf("“%s” exited with code %d.", j.Title, *j.ExitCode))
		}
	}
	sentences := slices.Concat(running, finished)
	if len(sentences) > spokenJobs {
		sentences = append(sentences[:spokenJobs], fmt.Sprintf("In all, %d are running and %d have ended.", len(running), len(finished)))
	}
	return strings.Join(sentences, " ")
}
