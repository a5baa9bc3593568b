package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
)

// Piece is a column or an index, by the name that users know, and what it takes on disk in all generations.
type Piece struct {
	Name string `json:"name"`
	// Kind is core, declared, promoted, map or internal for a column. For an index it is the type, or built-in.
	Kind  string `json:"kind"`
	Bytes uint64 `json:"bytes"`
}

// Breakdown is where a table's disk goes, largest first.
type Breakdown struct {
	Columns []Piece `json:"columns"`
	Indexes []Piece `json:"indexes"`
}

// Disk is the room that is left for logs.
func (c *Catalog) Disk(ctx context.Context) (logdb.Disk, error) { return c.logs.Disk(ctx) }

// Breakdown measures a table's columns and indexes.
func (c *Catalog) Breakdown(ctx context.Context, table *Table) (Breakdown, error) {
	b := Breakdown{Columns: []Piece{}, Indexes: []Piece{}}
	for _, generation := range table.Generations {
		columns, err := c.logs.ColumnSizes(ctx, generation.Name)
		if err != nil {
			return b, err
		}
		indexes, err := c.logs.IndexSizes(ctx, generation.Name)
		if err != nil {
			return b, err
		}
		for _, column := range columns {
			b.Columns = addPiece(b.Columns, generation.columnPiece(column.Name), column.Bytes)
		}
		for _, index := range indexes {
			b.Indexes = addPiece(b.Indexes, generation.indexPiece(index), index.Bytes)
		}
	}
	for _, pieces := range [][]Piece{b.Columns, b.Indexes} {
		slices.SortStableFunc(pieces, func(a, b Piece) int { return cmp.Compare(b.Bytes, a.Bytes) })
	}
	return b, nil
}

func addPiece(pieces []Piece, piece Piece, bytes uint64) []Piece {
	at := slices.IndexFunc(pieces, func(known Piece) bool { return known.Name == piece.Name && known.Kind == piece.Kind })
	if at < 0 {
		at, pieces = len(pieces), append(pieces, piece)
	}
	pieces[at].Bytes += bytes
	return pieces
}

func (g *Generation) columnPiece(physical string) Piece {
	for _, column := range g.Columns {
		if column.Name == physical && column.Promoted {
			return Piece{Name: column.Field, Kind: "promoted"}
		} else if column.Name == physical {
			return Piece{Name: column.Field, Kind: "declared"}
		}
	}
	switch {
	case IsCore(physical):
		return Piece{Name: physical, Kind: "core"}
	case slices.ContainsFunc(Maps(), func(holder Map) bool { return holder.Name == physical }):
		return Piece{Name: "other " + strings.TrimPrefix(physical, "_"), Kind: "map"}
	case physical == WordsColumn:
		return Piece{Name: "words for the index", Kind: "internal"}
	case physical == ClassColumn:
		return Piece{Name: "retention class", Kind: "internal"}
	}
	return Piece{Name: physical, Kind: "internal"}
}

func (g *Generation) indexPiece(index logdb.Size) Piece {
	const builtIn = "built-in"
	for _, own := range g.Schema.Indexes {
		if index.Name == g.physicalName(own.Column)+"_"+string(own.Type) {
			return Piece{Name: own.Column, Kind: string(own.Type)}
		}
	}
	switch index.Name {
	case "arrival":
		return Piece{Name: record.ID, Kind: builtIn}
	case "words":
		return Piece{Name: "words of messages", Kind: builtIn}
	case digitBloomName:
		return Piece{Name: "ids and numbers in messages", Kind: builtIn}
	}
	return Piece{Name: g.columnPiece(strings.TrimSuffix(index.Name, bloomSuffix)).Name, Kind: builtIn}
}
