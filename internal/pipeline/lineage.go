package pipeline

import (
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Lineage gathers which fields the lines of one request have had taken from which. The zero value is ready.
type Lineage struct {
	seen  map[models.Extraction]struct{}
	fresh []models.Extraction
}

// NotePreset notes what a preset took from a line's message.
func (l *Lineage) NotePreset(line *decode.Line) {
	for _, name := range line.Extracted {
		l.note(models.Extraction{Source: record.Message, Field: name, FromLine: line.Layout.Format == decode.FormatLogfmt})
		if name == line.Layout.LevelSource() {
			l.note(models.Extraction{Source: name, Field: record.Level})
		}
	}
}

// Fresh returns those that are new since the last call.
func (l *Lineage) Fresh() (fresh []models.Extraction) {
	fresh, l.fresh = l.fresh, nil
	return fresh
}

func (l *Lineage) note(e models.Extraction) {
	if _, seen := l.seen[e]; seen {
		return
	}
	if l.seen == nil {
		l.seen = map[models.Extraction]struct{}{}
	}
	if wider := catalog.Widened(e, len(l.seen)); wider != e {
		l.note(wider)
		return
	}
	e.Source, e.Field = strings.Clone(e.Source), strings.Clone(e.Field)
	l.seen[e], l.fresh = struct{}{}, appendExtraction(l.fresh, e)
}

// appendExtraction leaves out those that hide nothing more. A twin counts as its field, as hiding covers both.
func appendExtraction(list []models.Extraction, e models.Extraction) []models.Extraction {
	if e.Source = twinned(e.Source); e.Field == record.Timestamp || e.Field == e.Source && e.Field != "" {
		return list
	}
	return append(list, e)
}

func twinned(name string) string {
	base := baseName(name)
	if dot := strings.LastIndexByte(base, '.'); dot > 0 && base != name {
		if _, err := strconv.Atoi(base[dot+1:]); err == nil {
			return base[:dot]
		}
	}
	return base
}
