package pipeline

import (
	"slices"
	"unsafe"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Fields that were cut from the same stretch of text show each other's values, so a grant must hide them together.
// A value is usually a view of its source, and its address tells the stretch. A piece keeps the stretch of one that is not.

// piece is the text that a field was cut from.
type piece struct {
	name, text string
	// vague is set if the value lies somewhere in text, as one whose escapes were undone does.
	vague bool
}

// rewrite is a field's text before and after a redaction.
type rewrite struct{ old, fresh string }

// horizon is how many fields and pieces the line had at some moment.
type horizon struct{ fields, pieces int }

func (r *Runner) horizon() horizon { return horizon{len(r.fields), len(r.pieces)} }

// noteOverlaps ties a new field to the earlier ones that share text with it. Of e, it takes the flags.
func (r *Runner) noteOverlaps(fresh piece, earlier horizon, e models.Extraction) {
	r.tieAll(fresh, earlier, e)
	for _, change := range slices.Backward(r.rewrites) {
		if contains(change.fresh, fresh.text) {
			fresh.text, fresh.vague = change.old, true
			r.tieAll(fresh, earlier, e)
		}
	}
}

func (r *Runner) tieAll(fresh piece, earlier horizon, e models.Extraction) {
	for i := range r.fields[:earlier.fields] {
		if other := &r.fields[i]; overlaps(fresh.text, other.Text) {
			r.tie(fresh, piece{name: other.Name, text: other.Text}, e)
		}
	}
	for _, other := range r.pieces[:earlier.pieces] {
		if overlaps(fresh.text, other.text) {
			r.tie(fresh, other, e)
		}
	}
}

// tie makes the outer of two pieces the source of the other. If neither is sure to hold the other, each may.
func (r *Runner) tie(inner, outer piece, e models.Extraction) {
	if contains(inner.text, outer.text) && (len(inner.text) > len(outer.text) || outer.vague) {
		inner, outer = outer, inner
	}
	e.Source, e.Field = outer.name, inner.name
	e.Whole = outer.vague || !contains(outer.text, inner.text) || !inner.vague && len(inner.text) == len(outer.text)
	r.lineage.note(e)
}

// pieceOf finds a value among fields, which were read from source in their order. A copy lies between its neighbours.
func pieceOf(source string, fields []record.Field, at int) piece {
	field := &fields[at]
	if contains(source, field.Text) || field.Kind == record.String && field.Text == "" {
		return piece{name: field.Name, text: field.Text}
	}
	base, end := stretch(source)
	start := base
	for _, before := range slices.Backward(fields[:at+1]) {
		if view, found := firstView(source, before.Text, before.Name); found {
			_, start = stretch(view)
			break
		}
	}
	for _, after := range fields[at+1:] {
		if view, found := firstView(source, after.Name, after.Text); found {
			end, _ = stretch(view)
			break
		}
	}
	if start >= end {
		return piece{field.Name, source, true}
	}
	return piece{field.Name, source[start-base : end-base], true}
}

func firstView(source, a, b string) (view string, found bool) {
	if contains(source, a) {
		return a, true
	}
	return b, contains(source, b)
}

func contains(outer, inner string) bool {
	from, to := stretch(outer)
	start, end := stretch(inner)
	return from <= start && start < end && end <= to
}

func overlaps(a, b string) bool {
	from, to := stretch(a)
	start, end := stretch(b)
	return max(start, from) < min(end, to)
}

// stretch is where text lies in memory. The numbers are only compared.
func stretch(text string) (start, end uintptr) {
	start = uintptr(unsafe.Pointer(unsafe.StringData(text)))
	return start, start + uintptr(len(text))
}
