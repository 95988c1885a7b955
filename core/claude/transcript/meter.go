package transcript

import (
	"errors"
	"fmt"
	"hash/crc32"
	"hash/maphash"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"voxa/core/config"
)

// rememberedIDs is how far back, in messages, a repeated record is sure to be recognised. It keeps memory flat.
const rememberedIDs = 100_000

var errRewritten = errors.New("the transcript is being rewritten; ask again")

// Meter adds up the usage of a conversation and its subagents. Each Read takes
// in only what was written since the last. It is safe for concurrent use.
type Meter struct {
	path   string
	prices map[string]config.Price
	seed   maphash.Seed

	mu sync.Mutex
	ledger
}

// ledger is all that a Meter has learned from the files.
type ledger struct {
	files map[string]*meteredFile
	// seen holds hashes of message ids. When it is full it becomes seenEarlier.
	seen, seenEarlier map[uint64]struct{}
	// model and price are those of the last record, which the next nearly always shares.
	model    string
	price    config.Price
	unpriced []string

	stated    statement
	hasStated bool
	// before and after are the recorded usage on each side of the statement.
	before, after tally
	// resumed is the timestamp of the first reply after the statement, which places the subagents' records.
	resumed string
}

type tally struct {
	tokens tokenCounts
	usd    [classCount]float64
}

type meteredFile struct {
	size, offset int64
	modified     time.Time
	// mark is a checksum of the bytes before offset, by which a rewritten file shows.
	mark uint32
	// A message has a record for each of its blocks, and the later ones can count more tokens.
	lastID     uint64
	lastTokens tokenCounts
}

// NewMeter returns a meter for the transcript at path, which need not exist yet. Prices override the built-in ones.
func NewMeter(path string, prices map[string]config.Price) *Meter {
	return &Meter{path: path, prices: prices, seed: maphash.MakeSeed(), ledger: newLedger()}
}

func newLedger() ledger {
	return ledger{files: map[string]*meteredFile{}, seen: map[uint64]struct{}{}}
}

// Read returns the cost so far.
func (m *Meter) Read() (Cost, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	err := m.catchUp()
	if errors.Is(err, errRewritten) {
		m.ledger = newLedger()
		err = m.catchUp()
	}
	if err != nil {
		return Cost{}, fmt.Errorf("cannot read the conversation's transcript: %w", err)
	}
	return m.cost(), nil
}

func (m *Meter) catchUp() error {
	if err := m.readFile(m.path); err != nil {
		return err
	}
	subagents := filepath.Join(strings.TrimSuffix(m.path, extension), "subagents")
	return filepath.WalkDir(subagents, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != extension {
			return unlessMissing(err)
		}
		return m.readFile(path)
	})
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (m *Meter) readFile(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return unlessMissing(err)
	}
	file := m.files[path]
	switch {
	case file == nil:
		file = &meteredFile{}
		m.files[path] = file
	case file.size == info.Size() && file.modified.Equal(info.ModTime()):
		return nil
	case file.offset > info.Size() || file.mark != checksumBefore(path, file.offset):
		return errRewritten
	}
	main := path == m.path
	file.offset, err = scan(path, file.offset, func(line []byte) {
		switch kind, c := readCharge(line); {
		case string(kind) == "assistant" && c.id != nil:
			m.add(&c, file, main)
		case string(kind) == "cost-state" && main:
			m.settle(line)
		}
	})
	file.mark = checksumBefore(path, file.offset)
	if err == nil {
		file.size, file.modified = info.Size(), info.ModTime()
	}
	return unlessMissing(err)
}

func checksumBefore(path string, offset int64) uint32 {
	sum := crc32.NewIEEE()
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		length := min(offset, 4096)
		_, _ = io.Copy(sum, io.NewSectionReader(file, offset-length, length))
	}
	return sum.Sum32()
}

func (m *Meter) add(c *charge, file *meteredFile, main bool) {
	if c.tokens == (tokenCounts{}) {
		return
	}
	if id := maphash.Bytes(m.seed, c.id); id != file.lastID {
		if !m.remember(id) {
			return
		}
		file.lastID, file.lastTokens = id, tokenCounts{}
	}
	if main && m.resumed == "" {
		m.resumed = string(c.timestamp)
	}
	side := &m.after
	if !main && m.hasStated && (m.resumed == "" || string(c.timestamp) < m.resumed) {
		side = &m.before
	}
	for class, perMillion := range m.rates(c) {
		more := max(0, c.tokens[class]-file.lastTokens[class])
		file.lastTokens[class] += more
		side.tokens[class] += more
		side.usd[class] += float64(more) * perMillion / 1e6
	}
}

// remember reports whether an id is new.
func (m *Meter) remember(id uint64) bool {
	_, recent := m.seen[id]
	if _, earlier := m.seenEarlier[id]; recent || earlier {
		return false
	}
	if len(m.seen) >= rememberedIDs {
		m.seen, m.seenEarlier = map[uint64]struct{}{}, m.seen
	}
	m.seen[id] = struct{}{}
	return true
}

func (m *Meter) rates(c *charge) [classCount]float64 {
	if string(c.model) != m.model {
		var known bool
		m.model = string(c.model)
		if m.price, known = priceOf(m.model, m.prices); !known && !slices.Contains(m.unpriced, m.model) {
			m.unpriced = append(m.unpriced, m.model)
		}
	}
	write := m.price.CacheWrite
	if writes := c.tokens[classCacheWrite]; writes > 0 {
		write *= 1 + (hourWriteFactor-1)*float64(min(c.hourWrites, writes))/float64(writes)
	}
	return [classCount]float64{m.price.Input, m.price.Output, m.price.CacheRead, write}
}

func (m *Meter) settle(line []byte) {
	stated, ok := readStatement(line)
	// A new file opens with a statement, which can count replies that are written after it.
	if opening := !m.hasStated && m.resumed == ""; !ok || opening {
		return
	}
	for class := range classCount {
		m.before.tokens[class] += m.after.tokens[class]
		m.before.usd[class] += m.after.usd[class]
	}
	m.stated, m.hasStated, m.after, m.resumed = stated, true, tally{}, ""
}

func (m *Meter) cost() Cost {
	tokens, usd := m.stated.tokens, m.stated.usd
	for class := range classCount {
		// A run that was killed wrote no statement, and the next one leaves its usage out.
		if missed := m.before.tokens[class] - m.stated.tokens[class]; missed > 0 {
			tokens[class] += missed
			usd += m.before.usd[class] * float64(missed) / float64(m.before.tokens[class])
		}
		tokens[class] += m.after.tokens[class]
		usd += m.after.usd[class]
	}
	cost := Cost{
		Usage: Usage{tokens[classInput], tokens[classOutput], tokens[classCacheRead], tokens[classCacheWrite]},
		USD:   math.Round(usd*1e6) / 1e6, Estimated: m.stated.guessed || tokens != m.stated.tokens,
	}
	if tokens != m.stated.tokens {
		cost.Unpriced = slices.Clone(m.unpriced)
	}
	return cost
}
