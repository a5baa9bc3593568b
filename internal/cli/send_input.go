package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

const chunkBytes = decode.HeadBytes

// input is a file to send, or standard input.
type input struct {
	path string
	// size is -1 if it is not known.
	size int64
}

// findInputs looks at every file first, so that a mistyped name does not leave half of them sent.
func findInputs(paths []string) ([]input, error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	var inputs []input
	for _, path := range paths {
		in := input{path: path, size: -1}
		if !in.isStdin() {
			switch info, err := os.Stat(path); {
			case err != nil:
				return nil, fault.New(fault.Invalid, "%s: %v. Nothing was sent.", in, withoutPath(err))
			case info.IsDir():
				return nil, fault.New(fault.Invalid, "%s is a folder. Name the files in it, as in %s.", in, filepath.Join(in.String(), "*.log"))
			case info.Mode().IsRegular() && info.Size() > 0:
				in.size = info.Size()
			}
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}

func (in input) isStdin() bool { return in.path == "-" }

func (in input) String() string {
	if in.isStdin() {
		return "stdin"
	}
	return oneLine(in.path)
}

// domain is the one for lines that name none.
func (in input) domain() string {
	if in.isStdin() {
		return ""
	}
	return decode.PlainName(filepath.Base(in.path))
}

func (in input) open(stdin io.Reader) (io.ReadCloser, error) {
	if in.isStdin() {
		return io.NopCloser(stdin), nil
	}
	file, err := os.Open(in.path)
	return file, withoutPath(err)
}

// withoutPath leaves out a name that may hold control characters, and is printed anyway.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// chunk is the next bytes of an input, or why there are no more.
type chunk struct {
	data []byte
	err  error
}

// readChunks delivers source as UTF-8 as soon as it arrives. The last chunk has an error,
// which may be io.EOF.
func readChunks(ctx context.Context, source io.Reader) <-chan chunk {
	chunks := make(chan chunk)
	deliver := func(c chunk) bool {
		select {
		case chunks <- c:
			return c.err == nil
		case <-ctx.Done():
			return false
		}
	}
	go func() {
		plain, err := decompress(source)
		if err != nil {
			deliver(chunk{err: err})
			return
		}
		defer plain.Close()
		text, err := decode.UTF8(plain)
		if err != nil {
			deliver(chunk{err: err})
			return
		}
		for more := true; more; {
			buffer := make([]byte, chunkBytes)
			n, err := text.Read(buffer)
			more = deliver(chunk{buffer[:n], withoutPath(err)})
		}
	}()
	return chunks
}

// decompress has no memory to share with anyone.
func decompress(source io.Reader) (io.ReadCloser, error) {
	return new(decode.Decompressor).Open(source, "", func(int64) error { return nil })
}
