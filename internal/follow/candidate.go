package follow

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/logbay/logbay/internal/decode"
)

const startBytes = 512

// candidate is a file that is not being followed, and might have to be.
type candidate struct {
	// name is the path that a pattern matched, if one did. path has no links in it.
	name, path string
	info       fs.FileInfo
	packed     bool
	// claimed is set once it is known whose content it holds.
	claimed bool

	content     *os.File
	contentInfo fs.FileInfo
	// start is the first bytes, unpacked. It is nil until the file has been opened.
	start []byte
	err   error
}

func newCandidate(name, path string, info fs.FileInfo) *candidate {
	return &candidate{name: name, path: path, info: info, packed: decode.PlainName(path) != path}
}

var errReplaced = errors.New("it has just been replaced")

// open reads the start, and reports whether it could.
func (c *candidate) open() bool {
	if c.start == nil && c.err == nil {
		c.err = c.readStart()
	}
	return c.err == nil
}

func (c *candidate) readStart() (err error) {
	if c.content, err = os.Open(c.path); err != nil {
		return err
	}
	if c.contentInfo, err = c.content.Stat(); err != nil {
		return err
	}
	if !os.SameFile(c.info, c.contentInfo) {
		return errReplaced
	}
	plain, err := c.plain()
	if err != nil {
		return err
	}
	defer plain.Close()
	c.start, err = io.ReadAll(io.LimitReader(plain, startBytes))
	return err
}

func (c *candidate) plain() (io.ReadCloser, error) {
	stored := io.NewSectionReader(c.content, 0, c.contentInfo.Size())
	if !c.packed {
		return io.NopCloser(stored), nil
	}
	return new(decode.Decompressor).Open(stored, "", func(int64) error { return nil })
}

// unpack makes content plain, through a file in folder that has no name and so needs no clearing up.
func (c *candidate) unpack(folder string) bool {
	if c.open() && c.packed && os.SameFile(c.info, c.contentInfo) {
		c.err = c.copyPlain(folder)
	}
	return c.err == nil
}

func (c *candidate) copyPlain(folder string) error {
	plain, err := c.plain()
	if err != nil {
		return err
	}
	defer plain.Close()
	unpacked, err := os.CreateTemp(folder, "unpacked-*")
	if err != nil {
		return err
	}
	os.Remove(unpacked.Name())
	defer c.content.Close()
	c.content = unpacked
	if _, err = io.Copy(unpacked, plain); err == nil {
		c.contentInfo, err = unpacked.Stat()
	}
	return err
}

func (c *candidate) close() {
	if c.content != nil {
		c.content.Close()
	}
}

func (c *candidate) startsAs(f *file) bool {
	return f.Head.End > 0 && c.open() && f.Head.isIn(bytes.NewReader(c.start))
}

// packs is true of a compressed file whose lines have all been sent, which is then spared unpacking.
func (c *candidate) packs(f *file) bool {
	if !c.packed || !f.Done || !c.startsAs(f) {
		return false
	}
	if !os.SameFile(c.info, c.contentInfo) {
		return c.contentInfo.Size() == f.Offset
	}
	if filepath.Ext(c.path) != ".gz" {
		return true
	}
	var plainSize [4]byte // gzip ends with it
	_, err := c.content.ReadAt(plainSize[:], c.contentInfo.Size()-4)
	return err == nil && binary.LittleEndian.Uint32(plainSize[:]) == uint32(f.Offset)
}

// isCopyOf compares both ends of the candidate, which may still be growing, with a file that is being followed.
func (c *candidate) isCopyOf(f *file) bool {
	return headOf(c.start).isIn(f.content) && markAt(c.content, c.contentInfo.Size()).isIn(f.content)
}

// isText allows the zeros at the start of a file that was truncated under a writer who does not append, and a stray one in a line.
func (c *candidate) isText() bool {
	const strayZeros = 2
	_, err := decode.UTF8(bytes.NewReader(c.start))
	return err == nil && bytes.Count(bytes.TrimLeft(c.start, "\x00"), []byte{0}) <= strayZeros
}

// rotatedNames knows what rotation makes of app.log.
type rotatedNames struct{ suffix, date *regexp.Regexp }

func newRotatedNames() rotatedNames {
	return rotatedNames{
		suffix: regexp.MustCompile(`^[._-](\d[\d._T:-]*|old)$`),
		date:   regexp.MustCompile(`^[._-]\d{4}-?\d\d[\d._T:-]*$`),
	}
}

// match is true for app.log.1, app.log-20270104.gz and app-2027-01-04.log, but not for app-2.log, which may be another program's.
func (r rotatedNames) match(path, origin string) bool {
	extension := filepath.Ext(origin)
	rest, related := strings.CutPrefix(decode.PlainName(path), stemOf(origin))
	if !related {
		return false
	}
	suffix, after := strings.CutPrefix(rest, extension)
	date, before := strings.CutSuffix(rest, extension)
	return after && r.suffix.MatchString(suffix) || before && r.date.MatchString(date)
}

func stemOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
