package decode_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

func utf16(t *testing.T, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestText(t *testing.T) {
	const body = " plain \r\n\n{\"msg\":\"json\"}\n{not json}\n\x1b[31mred\x1b[0m \xff\nlast"
	for _, contentType := range []string{"", "text/plain", "application/x-www-form-urlencoded"} {
		assert.Equal(t, []string{`1 " plain "`, `3 "json"`, `4 "{not json}"`, `5 "red �"`, `6 "last"`}, read(t, contentType, body))
	}
	assert.Equal(t, []string{`1 "é"`, `2 "b"`}, read(t, decode.Text, utf16(t, "é\r\nb\r\n")))

	lines, _, err := readAll(strings.NewReader(body), decode.Options{Format: decode.FormatNone})
	require.NoError(t, err)
	assert.Equal(t, []string{
		`1 " plain "`, `2 ""`, `3 "{\"msg\":\"json\"}"`, `4 "{not json}"`, `5 "\x1b[31mred\x1b[0m �"`, `6 "last"`,
	}, lines)
}

func TestUnknownOptions(t *testing.T) {
	for want, opts := range map[string]decode.Options{"application/xml": {ContentType: "application/xml"}, "nginz": {Format: "nginz"}} {
		_, _, err := readAll(strings.NewReader("a"), opts)
		assert.True(t, fault.Is(err, fault.Invalid))
		assert.ErrorContains(t, err, want)
	}
}

func TestABodyThatBreaksOff(t *testing.T) {
	for _, tc := range [][3]string{
		{decode.Text, "\na\n", "its trace may be\ncut"}, {decode.CSV, "msg\na\n", "cut"}, {decode.CSV, "msg\na\n", "\"cut\n"},
		{decode.JSON, "\n{\"msg\":\"a\"}\n", `{"msg":"c`}, {decode.JSON, "\n{\"msg\":\"a\"}\n", `{"msg":"c"}`},
		{decode.JSON, "[\n{\"msg\":\"a\"},", `{"msg`}, {decode.JSON, "\n{\"msg\":\"a\"}\n", "text"},
	} {
		body := io.MultiReader(strings.NewReader(tc[1]+tc[2]), iotest.ErrReader(io.ErrUnexpectedEOF))
		lines, _, err := readAll(body, decode.Options{ContentType: tc[0]})
		assert.Equal(t, []string{`2 "a"`}, lines, tc)
		assert.True(t, fault.Is(err, fault.Invalid), tc)
		assert.ErrorContains(t, err, "broke off")
	}
}

func TestEmitStopsTheRead(t *testing.T) {
	stop := errors.New("stop")
	for _, contentType := range []string{decode.JSON, decode.CSV, decode.Text} {
		calls := 0
		_, err := decode.Read(strings.NewReader("a\nb\nc\n"), decode.Options{ContentType: contentType}, func(*decode.Line) error {
			calls++
			return stop
		})
		require.ErrorIs(t, err, stop)
		assert.Equal(t, 1, calls)
	}
}

func TestDecompress(t *testing.T) {
	const text = "one\ntwo\n"
	pack := func(wrap func(io.Writer) io.WriteCloser) string {
		var out bytes.Buffer
		w := wrap(&out)
		_, err := io.WriteString(w, text)
		require.NoError(t, errors.Join(err, w.Close()))
		return out.String()
	}
	gzipped := pack(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
	zstded := pack(func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z })
	const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xa7\x14\x2b\x77\x00\x00\x02\xc1\x80\x00\x10\x02\x01\x84\x80\x20\x00\x21\x80\x0c\x02\x38\xf5\x1b\x8b\xb9\x22\x9c\x28\x48\x53\x8a\x15\xbb\x80"
	var decoders decode.Decompressor
	unpack := func(body, encoding string) (string, error) {
		r, err := decoders.Open(strings.NewReader(body), encoding, func(int64) error { return nil })
		if err != nil {
			return "", err
		}
		plain, err := io.ReadAll(r)
		return string(plain), errors.Join(err, r.Close())
	}
	for _, tc := range [][3]string{
		{text, "", text}, {"", "", ""}, {"(", "identity", "("}, {gzipped, "GZIP", text}, {gzipped + gzipped, "", text + text},
		{zstded, "zstd", text}, {zstded, "", text}, {bzipped, "", text}, {"\x50\x2a\x4d\x18\x01\x00\x00\x00x" + zstded + zstded, "", text + text},
	} {
		got, err := unpack(tc[0], tc[1])
		require.NoError(t, err)
		assert.Equal(t, tc[2], got)
	}
	const hugeWindow = "\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00" // a frame that asks for 1 GiB
	for _, tc := range [][3]string{
		{text, "br", "not supported"}, {text, "gzip", "not gzip"}, {text, "zstd", "not zstd"}, {hugeWindow, "zstd", "32 MiB"},
		{gzipped[:len(gzipped)-3], "gzip", "cut off"}, {zstded[:len(zstded)-3], "zstd", "cut off"},
	} {
		_, err := unpack(tc[0], tc[1])
		assert.True(t, fault.Is(err, fault.Invalid), tc[2])
		assert.ErrorContains(t, err, tc[2])
	}
}

func TestEachZstdFrameReservesItsWindow(t *testing.T) {
	text := strings.Repeat("a", 300_000) + strings.Repeat("one two three\n", 30_000)
	var packed bytes.Buffer
	for _, window := range []int{1 << 20, 8 << 20, 2 << 20} {
		packer, err := zstd.NewWriter(&packed, zstd.WithWindowSize(window))
		require.NoError(t, err)
		_, err = io.WriteString(packer, text)
		require.NoError(t, errors.Join(err, packer.Close()))
	}
	var reserved []int64
	plain, err := new(decode.Decompressor).Open(&packed, "", func(more int64) error {
		reserved = append(reserved, more>>10)
		return nil
	})
	require.NoError(t, err)
	size, err := io.Copy(io.Discard, plain)
	require.NoError(t, err)
	assert.EqualValues(t, 3*len(text), size)
	assert.Equal(t, []int64{1536, 7168}, reserved)
}
