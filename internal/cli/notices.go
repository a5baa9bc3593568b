package cli

import (
	"fmt"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// noticePause keeps lasting trouble from filling the agent's own log, which it may be following.
	noticePause = 10 * time.Minute
	noticeKinds = 2048
)

// notices prints each kind of message once in a while.
type notices struct {
	out                 io.Writer
	numbers, particular *regexp.Regexp

	mu         sync.Mutex
	said, told *simplelru.LRU[string, time.Time]
}

func newNotices(out io.Writer) *notices {
	said, _ := simplelru.NewLRU[string, time.Time](noticeKinds, nil) // it fails only without a size
	told, _ := simplelru.NewLRU[string, time.Time](noticeKinds, nil)
	return &notices{out: out, said: said, told: told, numbers: regexp.MustCompile(`[ :]\d[\dTZ,:.-]*( lines?)?`), particular: regexp.MustCompile(`^Line \d+: |"(\\.|[^"\\])*"| \(.*\)|\d+`)}
}

func (n *notices) say(message string) { n.print(n.numbers.ReplaceAllString(message, ""), message) }

// warn passes on a server's warning without its line's number, which is one of the batch.
func (n *notices) warn(file, warning string) {
	kind := n.particular.ReplaceAllString(warning, "")
	if place := n.particular.FindStringIndex(warning); place != nil && place[0] == 0 && warning[0] == 'L' {
		warning = warning[place[1]:]
	}
	n.print(file+kind, file+": warning: "+warning)
}

// once is for what is no trouble.
func (n *notices) once(message string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if _, found := n.told.Get(message); !found {
		n.told.Add(message, time.Now())
		fmt.Fprintln(n.out, oneLine(message))
	}
}

// recovered lets the next trouble be told at once.
func (n *notices) recovered(message string) {
	n.mu.Lock()
	n.said.Purge()
	n.mu.Unlock()
	n.say(message)
}

func (n *notices) print(kind, message string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if last, found := n.said.Get(kind); !found || time.Since(last) > noticePause {
		n.said.Add(kind, time.Now())
		fmt.Fprintln(n.out, oneLine(message))
	}
}
