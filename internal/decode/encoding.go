package decode

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/logbay/logbay/internal/fault"
)

// signatureBytes holds the signature of every format in notText.
const signatureBytes = 512

// UTF8 gives source's text as UTF-8 without a byte order mark, and refuses a file that is no text.
// It waits for no more than the first line.
func UTF8(source io.Reader) (io.Reader, error) {
	buffer := make([]byte, signatureBytes)
	var head []byte
	var err error
	for err == nil && len(head) < len(buffer) && (len(head) < 2 || !bytes.ContainsAny(head, "\r\n")) {
		var n int
		n, err = source.Read(buffer[len(head):])
		head = buffer[:len(head)+n]
	}
	if err != nil {
		source = FailingReader{err}
	}
	if name, cure := notText(view(head)); name != "" {
		return nil, fault.New(fault.Invalid, "This is %s, and not lines of text. %s", name, cure)
	}
	wide, mark := textEncoding(view(head))
	text := io.MultiReader(bytes.NewReader(head[mark:]), source)
	if wide != nil {
		text = wide.NewDecoder().Reader(text)
	}
	return text, nil
}

// FailingReader hands an error that came while a body's start was read on to whoever reads the rest.
type FailingReader struct{ Err error }

func (r FailingReader) Read([]byte) (int, error) { return 0, r.Err }

// notText knows the files that get mistaken for logs.
func notText(head string) (name, cure string) {
	const unpack, export = "Unpack it, and send the files in it.", "Export its lines as CSV or JSON, and send those."
	const repack, other = "Unpack it first, or use gzip or zstd.", "Choose a log file."
	for _, format := range [...]struct {
		offset            int
		magic, name, cure string
	}{
		{0, "PK\x03\x04", "a zip archive or an Office file", "Unpack it and send the files in it, or save a sheet as CSV."},
		{0, "PK\x05\x06", "an empty zip archive", other},
		{0, "7z\xbc\xaf\x27\x1c", "a 7z archive", unpack},
		{0, "Rar!\x1a\x07", "a RAR archive", unpack},
		{257, "ustar\x00", "a tar archive", unpack},
		{257, "ustar  \x00", "a tar archive", unpack},
		{0, "\xfd7zXZ\x00", "compressed with xz", repack},
		{0, "\x04\x22\x4d\x18", "compressed with lz4", repack},
		{0, "\x1f\x9d", "compressed with compress", repack},
		{0, "\xff\x06\x00\x00sNaPpY", "compressed with snappy", repack},
		{0, "\x1f\x8b", "compressed twice", "Compress it only once."},
		{0, "\x28\xb5\x2f\xfd", "compressed twice", "Compress it only once."},
		{4, "1AY&SY", "compressed twice", "Compress it only once."},
		{0, "LPKSHHRH", "a systemd journal", "Send the output of journalctl -o json --file instead."},
		{0, "ElfFile\x00", "a Windows event log", export},
		{0, "\xd0\xcf\x11\xe0", "an Office file", export},
		{0, "PAR1\x15", "a Parquet file", export},
		{0, "SQLite format 3\x00", "an SQLite database", export},
		{0, "%PDF-1.", "a PDF document", other},
		{0, "\x89PNG", "an image", other},
		{0, "\xff\xd8\xff", "an image", other},
		{0, "\x7fELF", "a program", other},
	} {
		if len(head) > format.offset && strings.HasPrefix(head[format.offset:], format.magic) {
			return format.name, format.cure
		}
	}
	return "", ""
}

// textEncoding returns nil for UTF-8, and the length of the byte order mark.
func textEncoding(head string) (wide encoding.Encoding, mark int) {
	little, big := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	switch {
	case strings.HasPrefix(head, byteOrderMark):
		return nil, len(byteOrderMark)
	case strings.HasPrefix(head, "\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), 4
	case strings.HasPrefix(head, "\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), 4
	case strings.HasPrefix(head, "\xff\xfe"):
		return little, 2
	case strings.HasPrefix(head, "\xfe\xff"):
		return big, 2
	case !strings.Contains(head, "\x00"):
		return nil, 0
	case looksLikeUTF16(head, 0):
		return little, 0
	case looksLikeUTF16(head, 1):
		return big, 0
	}
	return nil, 0
}

// looksLikeUTF16 takes the place of the low byte in a pair. Logs in any language hold much ASCII, whose
// high bytes are zero. UTF-8 that has some zero bytes has them in both places, and its line feeds are bare.
func looksLikeUTF16(head string, low int) bool {
	var ascii, zeroLow, lineEnds int
	for i := 0; i+1 < len(head); i += 2 {
		switch c := head[i+low]; {
		case c == 0:
			zeroLow++
		case head[i+1-low] == 0:
			if ascii++; c == '\n' || c == '\r' {
				lineEnds++
			}
		}
	}
	share := float64(ascii) / float64(len(head)/2)
	switch {
	case ascii < 2 || 8*zeroLow > ascii:
		return false
	case lineEnds > 0:
		return share >= 0.1
	case strings.Contains(head, "\n"):
		return share >= 0.9
	}
	return share >= 0.4
}

// LineEnds turns the line ends of a text that has only carriage returns into line feeds.
// In any other text a lone carriage return is part of its line, as a progress bar's is.
type LineEnds struct{ convert, afterReturn bool }

// NewLineEnds takes a text's first HeadBytes.
func NewLineEnds(head string) LineEnds {
	head = head[:min(len(head), HeadBytes)]
	return LineEnds{convert: !strings.Contains(head, "\n") && strings.Contains(head, "\r")}
}

// Convert changes the text's next bytes in place, and returns them.
func (e *LineEnds) Convert(data []byte) []byte {
	if !e.convert {
		return data
	}
	out := data[:0]
	for _, c := range data {
		if c == '\r' {
			out = append(out, '\n')
		} else if c != '\n' || !e.afterReturn {
			out = append(out, c)
		}
		e.afterReturn = c == '\r'
	}
	return out
}
