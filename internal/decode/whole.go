package decode

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"

	"github.com/logbay/logbay/internal/fault"
)

const (
	// MaxWholeBytes bounds a body that is held whole, before and after it is decompressed.
	MaxWholeBytes = 64 << 20
	// maxEncodings allows for Loki's snappy inside gzip.
	maxEncodings    = 2
	firstWholeBytes = 16 << 10
	// snappyBlockBytes is the largest block in a framed stream.
	snappyBlockBytes = 64 << 10
	snappyFrameMagic = "\xff\x06\x00\x00sNaPpY"
)

// Budget is the memory that a whole body may take.
type Budget struct {
	// Limit bounds the body, and what each of its encodings expands to.
	Limit int
	// Reserve is told how much more memory is about to be taken, and may refuse.
	Reserve func(bytes int64) error
}

// Whole returns all of a body's plain bytes. Length is that of the body as it is sent, or 0 if that is not
// known. The encodings are listed as in Content-Encoding, in the order in which they were applied.
func (d *Decompressor) Whole(body io.Reader, length int64, contentEncoding string, budget Budget) ([]byte, error) {
	encodings := strings.FieldsFunc(strings.ToLower(contentEncoding), func(c rune) bool { return c == ',' || c == ' ' })
	if len(encodings) > maxEncodings {
		return nil, fault.New(fault.Invalid, "The body is compressed more than twice. Compress it once.")
	}
	data, err := budget.readAll(body, length)
	if err != nil {
		return nil, err
	}
	for _, encoding := range slices.Backward(encodings) {
		if data, err = d.unpack(data, encoding, budget); err != nil {
			return nil, corrupt(err, encoding)
		}
	}
	return data, nil
}

func (d *Decompressor) unpack(data []byte, encoding string, budget Budget) ([]byte, error) {
	switch encoding {
	case "identity":
		return data, nil
	case "snappy", "x-snappy-framed":
		return budget.unsnap(data)
	case "deflate", "zlib":
		// HTTP means zlib's wrapping by deflate, but Loki's clients leave it out.
		plain, err := zlib.NewReader(bytes.NewReader(data))
		if errors.Is(err, zlib.ErrHeader) {
			plain = flate.NewReader(bytes.NewReader(data))
		} else if err != nil {
			return nil, err
		}
		return budget.readAll(plain, 0)
	case "gzip", "x-gzip", "zstd":
		plain, err := d.Open(bytes.NewReader(data), encoding, budget.Reserve)
		if err != nil {
			return nil, err
		}
		defer plain.Close()
		if encoding == "zstd" {
			return budget.readAll(plain, 0)
		}
		return budget.readAll(plain, gzipLength(data))
	}
	return nil, fault.New(fault.Invalid, "The compression %.40q is not supported. Use gzip, zstd, deflate, snappy or none.", encoding)
}

// gzipLength is the plain length that gzip data ends with, or 0 if that is more than deflate can make, as when it is cut off.
func gzipLength(data []byte) int64 {
	const mostExpansion = 1032
	if length := int64(binary.LittleEndian.Uint32(data[len(data)-4:])); length <= mostExpansion*int64(len(data)) {
		return length
	}
	return 0
}

func (b Budget) unsnap(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte(snappyFrameMagic)) {
		return b.readAll(s2.NewReader(bytes.NewReader(data), s2.ReaderMaxBlockSize(snappyBlockBytes)), 0)
	}
	length, err := s2.DecodedLen(data)
	if err != nil {
		return nil, err
	}
	if length > b.Limit {
		return nil, b.exceeded()
	}
	if err := b.Reserve(int64(length)); err != nil {
		return nil, err
	}
	return s2.Decode(nil, data)
}

// readAll reserves once if source is as long as expected, which it need not be.
func (b Budget) readAll(source io.Reader, expected int64) ([]byte, error) {
	if expected > int64(b.Limit) {
		return nil, b.exceeded()
	}
	var data []byte
	// The spare byte is for the read that finds the end.
	for size := cmp.Or(int(expected), firstWholeBytes) + 1; ; size = min(2*size, b.Limit+1) {
		if err := b.Reserve(int64(size - cap(data))); err != nil {
			return nil, err
		}
		data = append(make([]byte, 0, size), data...)
		var err error
		for len(data) < size && err == nil {
			var n int
			n, err = source.Read(data[len(data):size])
			data = data[:len(data)+n]
		}
		switch {
		case len(data) > b.Limit:
			return nil, b.exceeded()
		case err == io.EOF: // a wrapped EOF is a failure
			return data, nil
		case err != nil:
			return nil, err
		}
	}
}

func (b Budget) exceeded() error {
	return fault.New(fault.TooLarge, "The body is over the limit of %s, counted without compression. Have the shipper send smaller batches.",
		humanize.IBytes(uint64(b.Limit)))
}
