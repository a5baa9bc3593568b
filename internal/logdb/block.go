package logdb

import (
	"github.com/ClickHouse/ch-go/proto"

	"github.com/logbay/logbay/models"
)

// Block is the columns of one insert. Their memory is used again for the next.
type Block struct {
	spare  []*Column
	used   int
	inputs []interface {
		finish(rows int) proto.InputColumn
	}
}

// Column adds an empty column.
func (b *Block) Column(name string, of models.ColumnType, nullable bool) *Column {
	column := b.take(name, of, nullable)
	b.inputs = append(b.inputs, column)
	return column
}

// MapColumn adds an empty map column.
func (b *Block) MapColumn(name string, of models.ColumnType) *MapColumn {
	column := &MapColumn{keys: b.take("", models.LabelColumn, false), values: b.take(name, of, false)}
	b.inputs = append(b.inputs, column)
	return column
}

func (b *Block) take(name string, of models.ColumnType, nullable bool) *Column {
	if b.used == len(b.spare) {
		b.spare = append(b.spare, &Column{keyOf: map[string]uint32{}})
	}
	column := b.spare[b.used]
	b.used++
	column.reset(name, of, nullable)
	return column
}
