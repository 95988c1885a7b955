package daemon_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"voxa/core/control"
	"voxa/core/event"
	"voxa/core/proc"
	"voxa/core/voxatest"
	"voxa/core/voxatest/geminitest"
	"voxa/core/voxatest/phonetest"
)

var (
	soakRequests = flag.Int("soak.requests", 60, "how many requests the soak sends; every fifth raises a card")
	soakSeed     = flag.Uint64("soak.seed", 1, "the seed of the soak's choices")
)

const soakSessions = 5

// job is one request, and what the person did about it.
type job struct {
	number int
	// id is Voxa's for the request, and conversation is Claude's for the session that it is meant for.
	id, conversation string
	dir              string
	asks, approved   bool
	// killed is set when its Claude was killed on purpose.
	killed bool
}

func (j *job) text() string   { return fmt.Sprintf("add check number %d please", j.number) }
func (j *job) result() string { return fmt.Sprintf("Check %d is in.", j.number) }
func (j *job) file() string   { return fmt.Sprintf("%s/ran-%d", j.dir, j.number) }

// soak drives real sessions from several goroutines while another breaks things.
type soak struct {
	*voxatest.Home
	t      *testing.T
	gemini *geminitest.Server
	device *phonetest.Device
	daemon *voxatest.Voxa // the troublemaker's own
	socket string
	link   link
	spoken chan spokenRequest
	next   atomic.Int64

	mu       sync.Mutex // guards all below
	jobs     []*job
	state    event.State
	receipts map[string]event.Request
	results  map[string]event.Result
	// said notes each time that the operator was given a result and spoke it.
	said map[string][]string
	// handed holds the results that Gemini had just been given when its connection broke.
	handed map[string]bool
	counts map[string]int
}

func TestSoak(t *testing.T) {
	h := voxatest.NewHome(t)
	s := &soak{
		Home: h, t: t, gemini: geminitest.New(t), socket: h.Config().Socket(), spoken: make(chan spokenRequest),
		receipts: map[string]event.Request{}, results: map[string]event.Result{}, said: map[string][]string{},
		handed: map[string]bool{}, counts: map[string]int{},
	}
	h.Setenv(s.gemini.Env()...)
	s.daemon = h.Start()
	s.device = phonetest.Pair(s.daemon)
	s.link.route(s.device)
	go s.follow()
	workers := make([]*worker, soakSessions)
	for i := range workers {
		workers[i] = &worker{soak: s, number: i, random: rand.New(rand.NewPCG(*soakSeed, uint64(i)))}
		workers[i].open()
	}
	trouble := &troublemaker{soak: s, random: rand.New(rand.NewPCG(*soakSeed, soakSessions))}
	trouble.join()

	// Leaks show only in a daemon that lives on, so it is killed in the first half alone.
	run := func(untilPercent int, killDaemon bool) footprint {
		var working sync.WaitGroup
		for _, w := range workers {
			working.Go(func() { w.work(*soakRequests * untilPercent / 100) })
		}
		done := make(chan struct{})
		go func() {
			working.Wait()
			close(done)
		}()
		defer func() { <-done }()
		trouble.run(done, killDaemon)
		return s.footprint()
	}
	run(50, true)
	warm, last := run(70, false), run(100, false)
	trouble.hearOut()

	t.Logf("seed %d: %v", *soakSeed, s.counts)
	t.Logf("footprint at 70%%: %+v; at the end: %+v", warm, last)
	s.audit()
	if last.goroutines > warm.goroutines+5 || last.descriptors > warm.descriptors+3 || last.heapKB > warm.heapKB+1500 || last.strays > 0 {
		t.Errorf("something leaks: %+v grew to %+v", warm, last)
	}
}

func (s *soak) count(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts[what]++
}

// follow reads the event stream of one daemon after another, as a client would.
func (s *soak) follow() {
	for ; s.t.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
		conn, err := control.Dial(s.t.Context(), s.socket, "events", nil)
		for err == nil {
			var e event.Event
			if err = conn.Receive(&e); err != nil {
				_ = conn.Close()
				break
			}
			s.mu.Lock()
			s.state.Apply(e)
			for _, r := range s.state.Requests {
				s.receipts[r.ID] = r
			}
			for _, r := range s.state.Results {
				s.results[r.ID] = r
			}
			s.mu.Unlock()
		}
	}
}

type footprint struct{ goroutines, descriptors, heapKB, residentMB, strays int }

// footprint is the least that the daemon holds over a quiet moment.
func (s *soak) footprint() (least footprint) {
	for i := range 10 {
		time.Sleep(100 * time.Millisecond)
		stats, err := s.daemon.Op("stats", nil)
		voxatest.Must(s.t, err)
		descriptors, _ := (&process.Process{Pid: int32(s.daemon.PID())}).NumFDs()
		now := footprint{
			goroutines: int(stats.Get("goroutines").Int()), descriptors: int(descriptors),
			heapKB: int(stats.Get("heap_bytes").Int() >> 10), residentMB: int(residentMB(s.t, s.daemon.PID())),
		}
		claudes := slices.DeleteFunc(s.Processes(), func(p proc.Process) bool { return p.Name != "claude" })
		now.strays = len(claudes) - soakSessions + len(slices.DeleteFunc(s.Processes(), func(p proc.Process) bool {
			return p.Name != "voxa-hook" && p.Parent != s.daemon.PID()
		}))
		if i == 0 || now.goroutines+now.strays < least.goroutines+least.strays {
			least = now
		}
	}
	return least
}

// audit checks every job against the model's own log and the disk.
func (s *soak) audit() {
	s.mu.Lock()
	defer s.mu.Unlock()
	turns := s.Model.Turns()
	results := slices.Collect(maps.Values(s.results))
	failures, unspoken := 0, 0
	for _, j := range s.jobs {
		receipt, arrivals := s.receipts[j.id], 0
		for _, turn := range turns {
			if turn.Step > 0 || !strings.Contains(turn.Prompt, j.text()) {
				continue
			}
			if arrivals++; turn.Prompt != j.text() || turn.Conversation != j.conversation {
				s.t.Errorf("job %d arrived as %q in %s, not %s", j.number, turn.Prompt, turn.Conversation, j.conversation)
			}
		}
		told := len(slices.DeleteFunc(slices.Clone(results), func(r event.Result) bool { return r.Text != j.result() }))
		ran, _ := os.ReadFile(j.file())
		done := receipt.State == event.Done
		switch runs := strings.Count(string(ran), "\n"); {
		case !receipt.Settled(), arrivals > 1, done && arrivals != 1, !done && !j.killed && arrivals > 0 && !receipt.Reached:
			s.t.Errorf("job %d arrived %d times, and its receipt is %+v", j.number, arrivals, receipt)
		case runs > 1, runs > 0 && !j.approved, runs == 0 && j.approved && done:
			s.t.Errorf("the tool of job %d ran %d times; approved: %v", j.number, runs, j.approved)
		case told > 1, done && told != 1, len(s.said[j.result()]) > told:
			s.t.Errorf("the result of job %d was published %d times and spoken %q", j.number, told, s.said[j.result()])
		}
		if told > len(s.said[j.result()]) && !s.handed[j.result()] {
			unspoken++
		}
		if !done && !j.killed {
			failures++
			s.t.Logf("job %d was reported failed: %s", j.number, receipt.Reason)
		}
	}
	if unspoken > s.counts["results only counted"] {
		s.t.Errorf("%d results were never spoken, and only %d were counted instead", unspoken, s.counts["results only counted"])
	}
	// Only a daemon killed in mid-typing has a reason to fail a request.
	if failures > s.counts["daemon killed"]*soakSessions || len(s.jobs) < *soakRequests {
		s.t.Errorf("%d of %d jobs failed", failures, len(s.jobs))
	}
}
