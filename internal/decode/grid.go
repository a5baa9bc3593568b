package decode

import (
	"io"
	"strings"

	"github.com/logbay/logbay/internal/fault"
)

// ReadGrid reads CSV that holds no log lines, whole or not at all. It calls emit for each row, with the header's
// names and the row's cells, which may be more or fewer. The header is the first row that has the column key.
func ReadGrid(body io.Reader, key string, emit func(line int, names, cells []string) error) error {
	in, err := newWindow(body, true)
	if err != nil {
		return err
	}
	r := &reader{in: in, builder: newBuilder(Options{})}
	for len(in.unread) < usualWindowBytes && in.more() {
		continue
	}
	scanner := &rowScanner{separator: separatorAround(key, in.unread, in.whole())}
	var names []string
	for above := 0; ; {
		row, err := r.nextRow(scanner)
		cells := trimmedCells(scanner.cells)
		switch {
		case err != nil || row.number == 0 && names != nil:
			return err
		case row.number == 0 || above == sampleRows:
			return fault.New(fault.Invalid, "The CSV has no header with the key column %q. Name the columns in its first row.", key)
		case names == nil && (row.cause != "" || !hasCell(cells, key)):
			above++
		case names == nil:
			names = cells
		case row.cause != "":
			return fault.New(fault.Invalid, "Line %d: %s", row.number, row.cause)
		case !strings.EqualFold(strings.Join(cells, "\x00"), strings.Join(names, "\x00")): // files that were joined repeat their header
			if err := emit(row.number, names, cells); err != nil {
				return err
			}
		}
	}
}

// separatorAround is the separator that gives the widest row with the cell key near the start of head.
func separatorAround(key, head string, final bool) (best byte) {
	best, widest := ',', 0
	for _, separator := range []byte(",;\t|") {
		scanner, rest := rowScanner{separator: separator}, head
		for range 2 * sampleRows {
			length, _ := scanner.scan(rest, final, &arena{})
			if rest = rest[length:]; length > 0 && hasCell(trimmedCells(scanner.cells), key) {
				if len(scanner.cells) > widest {
					best, widest = separator, len(scanner.cells)
				}
				break
			}
		}
	}
	return best
}

func trimmedCells(cells []string) []string {
	trimmed := make([]string, len(cells))
	for i, cell := range cells {
		trimmed[i] = strings.Clone(strings.TrimSpace(cell))
	}
	return trimmed
}

func hasCell(cells []string, name string) bool {
	for _, cell := range cells {
		if strings.EqualFold(cell, name) {
			return true
		}
	}
	return false
}
