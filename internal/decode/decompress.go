package decode

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/logbay/logbay/internal/fault"
)

// bzip2Memory is what a decoder needs for the largest blocks.
const bzip2Memory = 4 << 20

// Decompressor undoes gzip, zstd and bzip2, and keeps its decoders for the next body. The zero value is ready.
type Decompressor struct {
	streams [zstdWindowSizes]sync.Pool // of *zstd.Decoder, by the window that they have grown
	wholes  sync.Pool                  // of *wholeDecoder
}

// Open undoes a Content-Encoding. If none is given it goes by the first bytes, which no text starts
// with, because a .gz file is often sent without the header. Before a decoder takes memory worth
// counting, reserve is told how much more, and may refuse. Closing the result does not close body.
func (d *Decompressor) Open(body io.Reader, contentEncoding string, reserve func(bytes int64) error) (io.ReadCloser, error) {
	source := bufio.NewReader(body)
	encoding, err := encodingOf(source, contentEncoding)
	if err != nil {
		return nil, err
	}
	switch encoding {
	case "":
		return io.NopCloser(source), nil
	case "gzip":
		plain, err := gzip.NewReader(source)
		if err != nil {
			return nil, corrupt(err, encoding)
		}
		return worded{plain, encoding}, nil
	case "zstd":
		plain, err := d.openZstd(source, reserve)
		if err != nil {
			return nil, corrupt(err, encoding)
		}
		return worded{plain, encoding}, nil
	case "bzip2":
		return worded{io.NopCloser(bzip2.NewReader(source)), encoding}, reserve(bzip2Memory)
	}
	return nil, fault.New(fault.Invalid, "The Content-Encoding %.40q is not supported. Use gzip, zstd or none.", contentEncoding)
}

// Small returns a whole body's plain bytes if they are fewer than limit, and needs no more memory
// than that. Otherwise, and for a body that is corrupt, ok is false.
func (d *Decompressor) Small(body []byte, contentEncoding string, limit int) (plain []byte, ok bool) {
	switch encoding, _ := encodingOf(bufio.NewReaderSize(bytes.NewReader(body), 16), contentEncoding); encoding {
	case "":
		return body, len(body) < limit
	case "zstd":
		return d.wholeZstd(body, limit)
	case "gzip":
		if unpacked, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
			plain, err = io.ReadAll(io.LimitReader(unpacked, int64(limit)))
			return plain, err == nil && len(plain) < limit
		}
	}
	return nil, false
}

func encodingOf(source *bufio.Reader, contentEncoding string) (string, error) {
	if encoding := strings.ToLower(strings.TrimSpace(contentEncoding)); encoding != "" && encoding != "identity" {
		return strings.Replace(encoding, "x-gzip", "gzip", 1), nil
	}
	for _, format := range [...]struct{ encoding, magic string }{
		{"gzip", "\x1f\x8b"}, {"zstd", "\x28\xb5\x2f\xfd"}, {"zstd", "\x50\x2a\x4d\x18"}, {"bzip2", "BZh?1AY&SY"},
	} {
		if found, err := startsWith(source, format.magic); err != nil {
			return "", brokeOff(err, 1)
		} else if found {
			return format.encoding, nil
		}
	}
	return "", nil
}

// startsWith asks for one byte at a time, so that it never waits on a slow pipe of text. A ? stands for any byte.
func startsWith(source *bufio.Reader, magic string) (bool, error) {
	for i := range len(magic) {
		head, err := source.Peek(i + 1)
		if err == io.EOF {
			return false, nil
		}
		if err != nil || magic[i] != '?' && head[i] != magic[i] {
			return false, err
		}
	}
	return true, nil
}

// worded gives a decoder's errors a message for the sender.
type worded struct {
	io.ReadCloser
	encoding string
}

func (w worded) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		err = corrupt(err, w.encoding)
	}
	return n, err
}

func corrupt(err error, encoding string) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known // the body failed, and has said why
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) {
		return fault.Wrap(err, fault.Invalid,
			"The zstd data needs a window above the limit of 32 MiB. Compress it without --long or --ultra.")
	}
	return fault.Wrap(err, fault.Invalid, "The data is cut off, corrupt or not %s at all. Compress it again.", encoding)
}
