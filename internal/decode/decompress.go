package decode

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/logbay/logbay/internal/fault"
)

// maxZstdWindow bounds a decoder's memory. Every level up to 20 stays within it.
const maxZstdWindow = 32 << 20

// Decompress undoes a Content-Encoding of gzip or zstd. If none is given it goes by the first
// bytes, which no text starts with, because a .gz file is often sent without the header.
// Closing the result does not close body.
func Decompress(body io.Reader, contentEncoding string) (io.ReadCloser, error) {
	source := bufio.NewReader(body)
	encoding := strings.ToLower(strings.TrimSpace(contentEncoding))
	if encoding == "" || encoding == "identity" {
		var err error
		if encoding, err = sniffEncoding(source); err != nil {
			return nil, brokeOff(err, 1)
		}
	}
	switch encoding {
	case "":
		return io.NopCloser(source), nil
	case "gzip", "x-gzip":
		plain, err := gzip.NewReader(source)
		if err != nil {
			return nil, corrupt(err, "gzip")
		}
		return decompressor{plain, "gzip"}, nil
	case "zstd":
		plain, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, corrupt(err, "zstd")
		}
		return decompressor{plain.IOReadCloser(), "zstd"}, nil
	}
	return nil, fault.New(fault.Invalid, "The Content-Encoding %.40q is not supported. Use gzip, zstd or none.", contentEncoding)
}

// sniffEncoding asks for one byte at a time, so that it never waits on a slow pipe of text.
func sniffEncoding(source *bufio.Reader) (string, error) {
	for encoding, magic := range map[string]string{"gzip": "\x1f\x8b", "zstd": "\x28\xb5\x2f\xfd"} {
		for n := 1; n <= len(magic); n++ {
			head, err := source.Peek(n)
			if err != nil && !errors.Is(err, io.EOF) {
				return "", err
			}
			if string(head) == magic {
				return encoding, nil
			}
			if string(head) != magic[:n] {
				break
			}
		}
	}
	return "", nil
}

// decompressor gives a decoder's errors a message for the sender.
type decompressor struct {
	io.ReadCloser
	encoding string
}

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		err = corrupt(err, d.encoding)
	}
	return n, err
}

func corrupt(err error, encoding string) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known // the body failed, and has said why
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return fault.Wrap(err, fault.Invalid,
			"The zstd data needs a window above the limit of 32 MiB. Compress it without --long or --ultra.")
	}
	return fault.Wrap(err, fault.Invalid, "The data is cut off, corrupt or not %s at all. Compress it again.", encoding)
}
