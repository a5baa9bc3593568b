package decode_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"io"
	"testing"

	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

const wholeLimit = 1 << 20

type packing struct {
	encoding string
	pack     func([]byte) []byte
}

func packWith[W io.WriteCloser](open func(io.Writer) W) func([]byte) []byte {
	return func(plain []byte) []byte {
		var packed bytes.Buffer
		writer := open(&packed)
		_, _ = writer.Write(plain) // to memory
		_ = writer.Close()
		return packed.Bytes()
	}
}

func packings() map[string]packing {
	gzipped, block := packWith(gzip.NewWriter), func(plain []byte) []byte { return snappy.Encode(nil, plain) }
	return map[string]packing{
		"gzip":            {"gzip", gzipped},
		"gzip, misstated": {"gzip", func(plain []byte) []byte { return append(gzipped(plain), gzipped(nil)...) }},
		"zlib":            {"deflate", packWith(zlib.NewWriter)},
		"bare deflate":    {"deflate", packWith(func(w io.Writer) *flate.Writer { out, _ := flate.NewWriter(w, 1); return out })},
		"snappy":          {"snappy", block},
		"framed snappy":   {"snappy", packWith(snappy.NewBufferedWriter)},
		"snappy in gzip":  {"snappy, GZIP", func(plain []byte) []byte { return gzipped(block(plain)) }},
		"zstd": {"zstd", packWith(func(w io.Writer) *zstd.Encoder {
			out, _ := zstd.NewWriter(w, zstd.WithWindowSize(wholeLimit))
			return out
		})},
	}
}

func unpack(d *decode.Decompressor, body []byte, encoding string) (plain []byte, reserved int64, err error) {
	plain, err = d.Whole(bytes.NewReader(body), int64(len(body)), encoding, decode.Budget{Limit: wholeLimit, Reserve: func(more int64) error {
		reserved += more
		return nil
	}})
	return plain, reserved, err
}

func TestAWholeBodyExpandsUpToTheLimitAndNoFurther(t *testing.T) {
	var d decode.Decompressor
	full := bytes.Repeat([]byte("a line.\n"), wholeLimit/8)
	for name, p := range packings() {
		plain, reserved, err := unpack(&d, p.pack(full), p.encoding)
		require.NoError(t, err, name)
		assert.True(t, bytes.Equal(full, plain), name)
		assert.GreaterOrEqual(t, reserved, int64(wholeLimit), name)

		for _, size := range []int{wholeLimit + 1, 16 * wholeLimit} {
			_, reserved, err = unpack(&d, p.pack(make([]byte, size)), p.encoding)
			assert.True(t, fault.Is(err, fault.TooLarge), "%s: %v", name, err)
			assert.Less(t, reserved, int64(3*wholeLimit), name)
		}

		packed := p.pack(full[:5000])
		_, _, err = unpack(&d, packed[:len(packed)-6], p.encoding)
		assert.True(t, fault.Is(err, fault.Invalid), "%s, cut off: %v", name, err)
	}
}
