package syslog

import (
	"sync"
	"time"
)

const (
	// queueBytes is how much may wait behind the batch that is being written.
	queueBytes = 8 << 20
	// A sender waits for no answer, so lines gather for linger, or until they are eagerBytes, to make fewer inserts.
	linger     = 400 * time.Millisecond
	eagerBytes = 2 << 20
)

// queue holds lines of JSON between a listener's readers and its writer.
type queue struct {
	mu    sync.Mutex
	room  sync.Cond
	lines []byte
	// begun gets a signal at the first line, and ample at eagerBytes.
	begun, ample chan struct{}
}

func newQueue() *queue {
	q := &queue{begun: make(chan struct{}, 1), ample: make(chan struct{}, 1)}
	q.room.L = &q.mu
	return q
}

// add waits for room or, if it may not wait, reports whether there was any.
func (q *queue) add(line []byte, mayWait bool) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.lines) >= queueBytes {
		if !mayWait {
			return false
		}
		q.room.Wait()
	}
	before := len(q.lines)
	q.lines = append(append(q.lines, line...), '\n')
	if before == 0 {
		signal(q.begun)
	}
	if before < eagerBytes && len(q.lines) >= eagerBytes {
		signal(q.ample)
	}
	return true
}

// take returns all lines, and goes on in the memory of spent.
func (q *queue) take(spent []byte) []byte {
	q.mu.Lock()
	defer q.mu.Unlock()
	lines := q.lines
	q.lines = spent[:0]
	q.room.Broadcast()
	return lines
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
