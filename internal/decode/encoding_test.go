package decode_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

func TestFilesThatAreNoTextAreRefused(t *testing.T) {
	var zipped bytes.Buffer
	zipper := zip.NewWriter(&zipped)
	_, err := zipper.Create("app.log")
	require.NoError(t, err)
	require.NoError(t, zipper.Close())
	cases := [][2]string{{zipped.String(), "zip"}, {"\xfd7zXZ\x00\x00\x04", "xz"}, {"7z\xbc\xaf\x27\x1c\x00", "7z"}, {"\x1f\x8b\x08", "twice"}, {"LPKSHHRH\x00", "journalctl"}}
	for _, format := range []tar.Format{tar.FormatUSTAR, tar.FormatGNU} {
		var tarred bytes.Buffer
		require.NoError(t, tar.NewWriter(&tarred).WriteHeader(&tar.Header{Name: "app.log", Format: format}))
		cases = append(cases, [2]string{tarred.String(), "tar archive"})
	}
	for _, tc := range cases {
		lines, _, err := readAll(strings.NewReader(tc[0]), decode.Options{})
		assert.Empty(t, lines)
		assert.True(t, fault.Is(err, fault.Invalid), tc[1])
		assert.ErrorContains(t, err, tc[1])
	}
}

func TestEveryEncodingAndLineEndGivesTheSameLines(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	}
	for _, text := range []string{"level,msg\ninfo,é\nwarn,b\n", "10:00 上一个连接超时了\n10:01 重试\n", "{\n \"msg\": \"a\"\n}\n", strings.Repeat("a line\n", 20_000)} {
		file := decode.Options{FileName: "export"}
		want, _, err := readAll(strings.NewReader(text), file)
		require.NoError(t, err)
		require.Equal(t, read(t, decode.Sniff("export", text), text), want)
		for _, end := range []string{"\n", "\r\n", "\r"} {
			for _, as := range encodings {
				encoded, err := as.NewEncoder().String(strings.ReplaceAll(text, "\n", end))
				require.NoError(t, err)
				got, _, err := readAll(strings.NewReader(encoded), file)
				require.NoError(t, err)
				assert.True(t, assert.ObjectsAreEqual(want, got), "%.20q in %v with %q", text, as, end)
			}
		}
	}
}

func TestZeroBytesAndCarriageReturnsInTextStay(t *testing.T) {
	for _, text := range []string{"a\x00b\n", "\x00\x00\x00\x00\x00\x00rotated\n", "one\x00two\x00and\x00six\x00\n", "BZh9 is no archive\n"} {
		plain, err := decode.UTF8(strings.NewReader(text))
		require.NoError(t, err)
		got, err := io.ReadAll(plain)
		require.NoError(t, err)
		assert.Equal(t, text, string(got))
	}
	assert.Equal(t, []string{`1 "10%\r99%"`, `2 "done"`}, read(t, decode.Text, "10%\r99%\ndone\n"))
}
