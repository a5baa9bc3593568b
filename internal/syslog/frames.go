package syslog

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
)

const (
	// readBytes is all that a connection holds for ordinary messages.
	readBytes = 16 << 10
	// maxMessageBytes stays within a line's limit even if JSON escapes every byte. A longer message is stored in pieces.
	maxMessageBytes = 512 << 10
	maxCountDigits  = 9
)

// framer cuts a stream into messages. Each has its length before it, or else a line feed after it.
type framer struct {
	in *bufio.Reader
	// reserve is called before a message that is over readBytes is gathered.
	reserve func() (release func())
	// counts is set while the sender gives lengths.
	counts bool
}

// run returns the stream's error, after emitting what came of an unfinished message.
func (f *framer) run(emit func(message []byte)) error {
	for {
		left := f.cutCount()
		piece, done, err := f.read(&left)
		if !done {
			err = f.gather(piece, left, emit)
		} else if len(piece) > 0 {
			emit(piece)
		}
		if err != nil {
			return err
		}
	}
}

func (f *framer) gather(start []byte, left int, emit func([]byte)) (err error) {
	release := f.reserve()
	long := bytes.Clone(start)
	for done := false; !done; {
		var piece []byte
		piece, done, err = f.read(&left)
		if len(long)+len(piece) > maxMessageBytes {
			emit(long)
			release()
			long, release = long[:0], f.reserve()
		}
		long = append(long, piece...)
	}
	emit(long)
	release()
	return err
}

// read returns more of a message that has left bytes to go or, if left is negative, ends with the line.
func (f *framer) read(left *int) (piece []byte, done bool, err error) {
	if *left < 0 {
		if piece, err = f.in.ReadSlice('\n'); errors.Is(err, bufio.ErrBufferFull) {
			return piece, false, nil
		}
		return piece, true, err
	}
	piece, err = f.in.Peek(min(*left, readBytes))
	_, _ = f.in.Discard(len(piece)) // these bytes are buffered
	*left -= len(piece)
	return piece, *left == 0 || err != nil, err
}

// cutCount consumes "123 " and returns the number, or else -1. So that a line such as "200 OK" is not taken
// for one, a sender's first count must have a priority after it.
func (f *framer) cutCount() int {
	for size := 1; size <= maxCountDigits+1; size++ {
		head, err := f.in.Peek(size)
		if err != nil {
			break
		}
		if last := head[size-1]; '0' <= last && last <= '9' && head[0] != '0' {
			continue
		} else if last != ' ' || size == 1 {
			break
		}
		count, _ := strconv.Atoi(string(head[:size-1])) // a few digits
		if head, err = f.in.Peek(size + 1); err != nil || !f.counts && head[size] != '<' {
			break
		}
		_, _ = f.in.Discard(size) // these bytes are buffered
		f.counts = true
		return count
	}
	return -1
}

func newFramer(stream io.Reader, reserve func() (release func())) *framer {
	return &framer{in: bufio.NewReaderSize(stream, readBytes), reserve: reserve}
}
