// Package phrase words the small things that many messages share.
package phrase

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Ended gives words a full stop, unless they end in such a mark already.
func Ended(words string) string {
	if last, _ := utf8.DecodeLastRuneInString(words); words != "" && !strings.ContainsRune(".!?:؟。！？…", last) {
		return words + "."
	}
	return words
}
