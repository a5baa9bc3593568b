package ingest

import (
	"slices"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// block lays chunks out for the current generation of a table.
type block struct {
	table  *catalog.Table
	chunks []*chunk
}

// batch describes the block for the ledger. Lines that have no time get arrival.
func (b block) batch(arrival int64) catalog.Batch {
	batch := catalog.Batch{Days: catalog.Days{}, Fill: b.fill}
	for _, c := range b.chunks {
		for i := range c.lines {
			if c.lines[i].time == 0 {
				c.lines[i].time, c.arrival = arrival, arrival
			}
			batch.Days.Add(c.lines[i].time)
		}
		batch.Fields = append(batch.Fields, b.customFields(c)...)
		if c.claim != nil && c.claim.Key != "" {
			claim := *c.claim
			claim.Runs, claim.Arrival = slices.Clone(claim.Runs), c.arrival
			for i := range claim.Runs {
				claim.Runs[i].Offset += int64(batch.Lines)
			}
			batch.Claims = append(batch.Claims, claim)
		}
		batch.Lines += len(c.lines)
	}
	return batch
}

// customFields are those of a chunk's fields with a value that no declared column takes.
func (b block) customFields(c *chunk) []models.Field {
	// allFit holds the declared type of each field for which no misfit has been found.
	allFit := make([]models.ColumnType, len(c.fields))
	for i, field := range c.fields {
		declared, _ := b.table.Current().Declared(field.name)
		allFit[i] = declared.Type
	}
	for _, cell := range c.cells {
		if declared := allFit[cell.field]; declared != "" {
			if _, fits := fit(c.value(cell), declared, c.zone); !fits {
				allFit[cell.field] = ""
			}
		}
	}
	var custom []models.Field
	for i, field := range c.fields {
		if allFit[i] == "" && field.lines > 0 {
			custom = append(custom, models.Field{Name: field.name, Kind: uint8(field.kind)})
		}
	}
	return custom
}

// route is where the values of one field and kind go: to the first of these that takes them.
type route struct {
	declaredType       models.ColumnType
	declared, promoted *logdb.Column
	entries            *logdb.MapColumn
	// cause is set for the text of a default search field.
	cause bool
}

func (b block) fill(out *logdb.Block, firstID int64) {
	columns := map[string]*logdb.Column{}
	add := func(name string, of models.ColumnType, nullable bool) { columns[name] = out.Column(name, of, nullable) }
	for _, core := range catalog.CoreColumns() {
		add(core.Name, core.Type, false)
	}
	add(record.ID, logdb.IDColumn, false)
	add(catalog.ClassColumn, models.LabelColumn, false)
	add(catalog.WordsColumn, models.StringColumn, false)
	generation := b.table.Current()
	for _, column := range generation.Columns {
		add(column.Name, column.Type, true)
	}
	var maps []*logdb.MapColumn
	for _, holder := range catalog.Maps() {
		maps = append(maps, out.MapColumn(holder.Name, holder.Type))
	}

	firstRow := 0
	for _, c := range b.chunks {
		routes := make([]route, len(c.fields))
		for i, field := range c.fields {
			declared, _ := generation.Declared(field.name)
			promoted, _ := generation.PromotedColumn(field.name, field.kind)
			cause := field.kind == record.String && syntax.IsDefaultSearchField(field.name)
			routes[i] = route{declared.Type, columns[declared.Name], columns[promoted.Name], maps[field.kind], cause}
		}
		b.fillCore(c, columns, firstRow, firstID)
		fillCustom(c, routes, columns[catalog.WordsColumn], firstRow)
		firstRow += len(c.lines)
	}
}

func (b block) fillCore(c *chunk, columns map[string]*logdb.Column, firstRow int, firstID int64) {
	timestamp, id, class := columns[record.Timestamp], columns[record.ID], columns[catalog.ClassColumn]
	domain, level, host, message := columns[record.Domain], columns[record.Level], columns[record.Host], columns[record.Message]
	for i, line := range c.lines {
		row := firstRow + i
		timestamp.Set(row, &record.Value{Int: line.time})
		id.Set(row, &record.Value{Int: firstID + int64(row)})
		class.Set(row, &record.Value{Text: b.table.Class(c.view(line.domain))})
		domain.Set(row, &record.Value{Text: c.view(line.domain)})
		level.Set(row, &record.Value{Text: c.view(line.level)})
		host.Set(row, &record.Value{Text: c.view(line.host)})
		message.Set(row, &record.Value{Text: c.view(line.message)})
	}
}

func fillCustom(c *chunk, routes []route, wordsColumn *logdb.Column, firstRow int) {
	var words []byte
	start := 0
	for i, line := range c.lines {
		row := firstRow + i
		words = catalog.AppendMessageWords(words[:0], c.view(line.message))
		for _, cell := range c.cells[start:line.cellsEnd] {
			value, to := c.value(cell), &routes[cell.field]
			if to.cause {
				words = catalog.AppendCauseWords(words, value.Text)
			}
			if to.declared != nil {
				if fitted, fits := fit(value, to.declaredType, c.zone); fits {
					to.declared.Set(row, &fitted)
					continue
				}
			}
			if to.promoted != nil {
				to.promoted.Set(row, &value)
			} else {
				to.entries.Add(row, c.fields[cell.field].name, &value)
			}
		}
		wordsColumn.Set(row, &record.Value{Text: string(words)})
		start = line.cellsEnd
	}
}
