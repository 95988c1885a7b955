package secret

import (
	"math/bits"
	"strings"
	"sync"
)

// hintHead is how many bytes of each hint are indexed.
const hintHead = 3

// ruleSet has a bit for each of the rules.
type ruleSet uint64

func (s ruleSet) has(n int) bool { return s&(1<<n) != 0 }

// heads[i][b] is the rules that have a hint whose byte i is b.
var heads = sync.OnceValue(func() *[hintHead][256]ruleSet {
	var heads [hintHead][256]ruleSet
	for n, r := range rules() {
		for _, hint := range r.hints {
			for i := range hintHead {
				heads[i][hint[i]] |= 1 << n
			}
		}
	}
	return &heads
})

// hinted finds, in one pass, the rules that are worth running on a line.
func hinted(line string) (found ruleSet) {
	lower, heads := strings.ToLower(line), heads()
	for i := 0; i+hintHead <= len(lower); i++ {
		for maybe := heads[0][lower[i]] & heads[1][lower[i+1]] & heads[2][lower[i+2]] &^ found; maybe != 0; maybe &= maybe - 1 {
			if n := bits.TrailingZeros64(uint64(maybe)); rules()[n].hintedAt(lower[i:]) {
				found |= 1 << n
			}
		}
	}
	return found
}

func (r *rule) hintedAt(rest string) bool {
	for _, hint := range r.hints {
		if strings.HasPrefix(rest, hint) {
			return r.likely == nil || r.likely(rest)
		}
	}
	return false
}
