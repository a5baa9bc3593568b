package pipeline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/record"
)

const (
	// coreCount is how many of a Runner's fields are core columns.
	coreCount  = 4
	twinPrefix = "original."
)

// find returns a field's place, or -1. An empty core column has one too.
func (r *Runner) find(name string) int {
	for i := range r.fields {
		if r.fields[i].Name == name {
			return i
		}
	}
	return -1
}

func (r *Runner) missing(at int) bool { return at < 0 || at < coreCount && r.fields[at].Text == "" }

func (r *Runner) cut(at int) record.Value {
	value := r.fields[at].Value
	r.pieces = append(r.pieces, piece{name: r.fields[at].Name, text: value.Text})
	if at < coreCount {
		r.fields[at].Text = ""
	} else {
		r.fields = slices.Delete(r.fields, at, at+1)
	}
	return value
}

// put sets a field or a core column, and keeps what it displaces.
func (r *Runner) put(name string, value record.Value) {
	at := r.find(name)
	if isCore := at >= 0 && at < coreCount; isCore && value.Kind != record.Array {
		r.pieces = append(r.pieces, piece{name: name, text: value.Text}) // a level or a number is spelt anew
		if value = record.Text(value.String()); name == record.Level {
			value.Text = record.NormalLevel(value.Text)
		}
	} else if isCore || name == "" || name == record.ID || name == record.Table {
		r.keepTwin(name, value)
		return
	}
	switch {
	case name == record.Domain && r.setting.Domain != "":
		if value.Text != r.setting.Domain {
			r.keepTwin(name, value)
		}
		return
	case at < 0:
		r.fields = append(r.fields, record.Field{Name: name, Value: value})
	default:
		if old := r.fields[at].Value; !r.missing(at) && old.String() != value.String() && !r.isDefault(name, old.Text) {
			r.keepTwin(name, old)
		}
		r.fields[at].Value = value
	}
	if name == record.Timestamp {
		if when, cause := r.readTime(decode.TimeFormat{}, r.setting.Zone, value.String()); cause == "" {
			r.time = when
		}
	}
}

// isDefault reports whether a value only stood in for one that the line did not give.
func (r *Runner) isDefault(name, text string) bool {
	return name == record.Domain && text == r.setting.DefaultDomain || name == record.Host && text == r.setting.DefaultHost
}

func (r *Runner) keepTwin(name string, value record.Value) {
	twin := twinPrefix + name
	for base := twin; r.find(twin) >= 0; {
		r.twins++
		twin = base + "." + strconv.Itoa(r.twins)
	}
	r.fields = append(r.fields, record.Field{Name: twin, Value: value})
}

// baseName is the name of the field that a twin was kept for, with its number if it has one.
func baseName(name string) string {
	for strings.HasPrefix(name, twinPrefix) {
		name = name[len(twinPrefix):]
	}
	return name
}

// isPartOf reports whether name is root's, a twin of it, or nested under either.
func isPartOf(name, root string) bool {
	return isUnder(name, root) || isUnder(baseName(name), root)
}

func isUnder(name, root string) bool {
	rest, found := strings.CutPrefix(name, root)
	return found && (rest == "" || rest[0] == '.')
}
