package ingest

import (
	"maps"
	"slices"
	"time"

	"github.com/logbay/logbay/internal/catalog"
)

const (
	// maxInsertDays bounds the partitions of one insert, each of which costs the engine a part, its buffers and a sync.
	maxInsertDays = 100
	dayNanos      = int64(24 * time.Hour)
)

// byDays returns c's lines as chunks of up to maxInsertDays each, which share its text. Ending a chunk at
// its hundredth day instead would make a part of nearly every line of a backfill that is not in order.
func (c *chunk) byDays() []*chunk {
	seen := map[int64]bool{}
	for _, line := range c.lines {
		seen[line.time/dayNanos] = true
	}
	if c.days = len(seen); c.days <= maxInsertDays {
		return []*chunk{c}
	}
	var pieces []*chunk
	pieceOf := map[int64]*chunk{}
	for days := range slices.Chunk(slices.Sorted(maps.Keys(seen)), maxInsertDays) {
		piece := c.emptyPiece()
		piece.days, pieces = len(days), append(pieces, piece)
		for _, day := range days {
			pieceOf[day] = piece
		}
	}
	var numbers []int64 // of each line in its request, if that has a key
	if c.claim != nil {
		for _, run := range c.claim.Runs {
			for i := range run.Count {
				numbers = append(numbers, run.Line+i)
			}
		}
	}
	start := 0
	for i, line := range c.lines {
		piece, cells := pieceOf[line.time/dayNanos], c.cells[start:line.cellsEnd]
		if c.claim != nil {
			piece.claim.Runs = catalog.ExtendRuns(piece.claim.Runs, numbers[i], int64(len(piece.lines)))
		}
		for _, cell := range cells {
			piece.fields[cell.field].lines++
		}
		piece.cells = append(piece.cells, cells...)
		start, line.cellsEnd = line.cellsEnd, len(piece.cells)
		piece.lines = append(piece.lines, line)
	}
	return pieces
}

func (c *chunk) emptyPiece() *chunk {
	piece := &chunk{text: c.text, fields: slices.Clone(c.fields), zone: c.zone}
	for i := range piece.fields {
		piece.fields[i].lines = 0
	}
	if c.claim != nil {
		piece.claim = new(*c.claim)
		piece.claim.Runs = nil
	}
	return piece
}
