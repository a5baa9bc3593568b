package ingest

import (
	"math"
	"strings"
	"time"
	"unsafe"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// chunkBytes is the largest size at which a request's lines go to the writer while the rest is still being read.
const chunkBytes = 8 << 20

// chunk is consecutive lines of one request. It keeps them in a few flat slices, which the
// collector need not look into, and in no table's layout, which may change before they are written.
type chunk struct {
	text   []byte
	lines  []line
	cells  []cell
	fields []fieldUse
	index  map[fieldKey]int32
	// nameBytes is the memory that fields and index take.
	nameBytes int
	// sizeClass is which of the chunkSizes it may fill.
	sizeClass int
	// days is about how many its lines cover. It is 0 for all but a backfill.
	days int

	zone *time.Location
	// claim is set if the request has a key. Its offsets count from the start of the chunk.
	claim *models.Claim
	// arrival is what the writer gave to the lines that had no time.
	arrival int64
	// metered is what its lines have added to the usage.
	metered map[string]cost.Amount
	// report is for the monitor, once it is on disk.
	report Report
	done   chan error
}

type line struct {
	time                         int64
	domain, level, host, message span
	cellsEnd                     int
}

type span struct{ start, length uint32 }

// cell is one custom field of one line. Its bits are a span, a float, an integer or a boolean.
type cell struct {
	field   int32
	untyped bool
	bits    uint64
}

type fieldKey struct {
	name string
	kind record.Kind
}

type fieldUse struct {
	fieldKey
	lines int
	// next is the field that last followed this one. Lines of one logger repeat their order, which saves a lookup.
	next int32
}

func (c *chunk) reset() {
	clear(c.index)
	*c = chunk{text: c.text[:0], lines: c.lines[:0], cells: c.cells[:0], fields: c.fields[:0], index: c.index, sizeClass: c.sizeClass}
}

func (c *chunk) size() int {
	return len(c.text) + len(c.lines)*int(unsafe.Sizeof(line{})) + len(c.cells)*int(unsafe.Sizeof(cell{})) + c.nameBytes
}

func (c *chunk) add(r *record.Record) {
	var previous int32
	for i := range r.Fields {
		field := &r.Fields[i]
		previous = c.fieldAfter(previous, fieldKey{field.Name, field.Kind})
		c.fields[previous].lines++
		c.cells = append(c.cells, cell{previous, field.Untyped, c.pack(&field.Value)})
	}
	c.lines = append(c.lines, line{r.Time, c.keep(r.Domain), c.keep(r.Level), c.keep(r.Host), c.keep(r.Message), len(c.cells)})
}

func (c *chunk) fieldAfter(previous int32, key fieldKey) int32 {
	if len(c.fields) > 0 {
		if guess := c.fields[previous].next; c.fields[guess].fieldKey == key {
			return guess
		}
	}
	number, known := c.index[key]
	if !known {
		key.name = strings.Clone(key.name)
		number = int32(len(c.fields))
		c.index[key], c.fields = number, append(c.fields, fieldUse{fieldKey: key})
		c.nameBytes += len(key.name) + 2*int(unsafe.Sizeof(fieldUse{}))
	}
	c.fields[previous].next = number
	return number
}

func (c *chunk) keep(text string) span {
	kept := span{uint32(len(c.text)), uint32(len(text))}
	c.text = append(c.text, text...)
	return kept
}

// view is valid until the chunk is reset.
func (c *chunk) view(s span) string {
	return unsafe.String(unsafe.SliceData(c.text[s.start:]), s.length)
}

func (c *chunk) pack(value *record.Value) uint64 {
	switch value.Kind {
	case record.Number:
		return math.Float64bits(value.Number)
	case record.BigInt:
		return uint64(value.Int)
	case record.Bool:
		if value.Bool {
			return 1
		}
		return 0
	default:
		kept := c.keep(value.Text)
		return uint64(kept.start)<<32 | uint64(kept.length)
	}
}

func (c *chunk) value(of cell) record.Value {
	value := record.Value{Kind: c.fields[of.field].kind, Untyped: of.untyped}
	switch value.Kind {
	case record.Number:
		value.Number = math.Float64frombits(of.bits)
	case record.BigInt:
		value.Int = int64(of.bits)
	case record.Bool:
		value.Bool = of.bits == 1
	default:
		value.Text = c.view(span{uint32(of.bits >> 32), uint32(of.bits)})
	}
	return value
}
