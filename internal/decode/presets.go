package decode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/grok"
	"github.com/logbay/logbay/internal/record"
)

// Presets read the usual layouts of text. They only add to a line: its message stays all of it.
// They are slow to make, and safe for concurrent use.
type Presets struct{ layouts []preset }

type preset struct {
	Layout
	pattern *grok.Pattern
	times   TimeFormat
}

// NewPresets compiles them.
func NewPresets() *Presets {
	p := &Presets{}
	for _, layout := range layouts() {
		pattern, badPattern := grok.Compile(layout.Pattern, nil)
		times, badFormat := NewTimeFormat(layout.TimeFormat)
		if badPattern != nil || badFormat != nil {
			panic(fmt.Sprint("a layout of ", layout.Format, " is faulty: ", badPattern, badFormat))
		}
		p.layouts = append(p.layouts, preset{layout, pattern, times})
	}
	return p
}

// Formats are all that a request may name. nginx and apache each cover the access and the error log.
func Formats() []string {
	return []string{
		FormatAuto, FormatNone, "nginx", "apache", FormatAccess, FormatNginxError, FormatApacheError,
		FormatSyslog, FormatLogfmt, FormatKlog, FormatJava, FormatPython, FormatGeneric,
	}
}

// CheckFormat refuses a format that is not known. An empty one is FormatAuto.
func CheckFormat(format string) error {
	if format != "" && !slices.Contains(Formats(), format) {
		return fault.InField("format", "The format %.40q is not known. Use one of %s.", format, strings.Join(Formats(), ", "))
	}
	return nil
}

// covers reports whether the format that was asked for takes in a preset.
func covers(asked, preset string) bool {
	switch asked {
	case "", FormatAuto, preset:
		return true
	case "nginx":
		return preset == FormatAccess || preset == FormatNginxError
	case "apache":
		return preset == FormatAccess || preset == FormatApacheError
	}
	return preset == FormatGeneric && (asked == FormatJava || asked == FormatPython)
}

// acceptText emits a message, with what the first preset that fits finds in it.
func (r *reader) acceptText(number int, raw, message string) error {
	if r.opts.Presets == nil {
		return r.acceptMessage(number, raw, message)
	}
	r.fields = append(r.fields, record.Field{Name: record.Message, Value: record.Text(message)})
	if covers(r.opts.Format, FormatLogfmt) && r.readLogfmt(message) {
		return r.acceptPreset(number, raw, &Layout{Format: FormatLogfmt}, 0)
	}
	r.fields = r.fields[:1]
	for i := range r.opts.Presets.layouts {
		if p := &r.opts.Presets.layouts[i]; covers(r.opts.Format, p.Format) && r.matcher.Match(p.pattern, message) {
			return r.acceptPreset(number, raw, &p.Layout, r.takeCaptures(number, p))
		}
	}
	if len(r.wrapper) > 0 {
		return r.acceptPreset(number, raw, &Layout{}, 0)
	}
	return r.acceptMessage(number, raw, message)
}

func (r *reader) acceptPreset(number int, raw string, layout *Layout, at int64) error {
	r.line.Layout, r.line.Extracted = *layout, r.line.Extracted[:0]
	for i := range r.fields[1:] {
		r.line.Extracted = append(r.line.Extracted, r.fields[i+1].Name)
	}
	message := r.fields[0].Text
	r.fields = append(r.fields, r.wrapper...)
	if r.build(number, &r.line.Record); len(r.wrapper) > 0 {
		at = cmp.Or(r.line.Record.Time, at) // a wrapper's time has a zone, which the text's may lack
	}
	r.line.Record.Message, r.line.Record.Time = message, cmp.Or(at, r.line.Record.Time)
	err := r.accept(number, raw)
	r.line.Layout, r.line.Extracted = Layout{}, r.line.Extracted[:0]
	return err
}

// readLogfmt needs a line of nothing but pairs, unless logfmt was asked for.
func (r *reader) readLogfmt(message string) bool {
	line, _, _ := strings.Cut(message, "\n")
	asked := r.opts.Format == FormatLogfmt
	if !asked && !strings.Contains(line[:wordEnd(line)], "=") {
		return false
	}
	var only bool
	r.fields, only = AppendLogfmt(r.fields, line)
	has := func(names ...string) bool {
		return slices.ContainsFunc(r.fields[1:], func(field record.Field) bool { return slices.Contains(names, field.Name) })
	}
	// Alone, a date is more likely what the line is about than when it was written.
	fits := asked && len(r.fields) > 1 || only && len(r.fields) > 2 && (!has("date") || has("time", "ts", record.Timestamp))
	kept := slices.DeleteFunc(r.fields[1:], func(field record.Field) bool { return field.Name == "msg" || field.Name == record.Message })
	if r.fields = r.fields[:1+len(kept)]; !has(record.Level) {
		if i := slices.IndexFunc(kept, func(field record.Field) bool { return field.Name == "lvl" }); i >= 0 {
			r.fields = append(r.fields, record.Field{Name: record.Level, Value: kept[i].Value})
		}
	}
	return fits
}

// takeCaptures adds the last match's to the fields, and returns its time, or 0.
func (r *reader) takeCaptures(number int, p *preset) (at int64) {
	for _, capture := range p.pattern.Captures {
		text := r.matcher.Text(capture)
		value := Captured(text)
		switch {
		case text == "":
			continue
		case capture.Name == record.Timestamp:
			at = r.presetTime(number, p, text)
			continue
		case capture.Type != "":
			if parsed, ok := record.ParseNumber(text); ok {
				value, value.Text = parsed, text
			}
		case capture.Name == record.Level && p.Format == FormatKlog:
			value.Text = KlogLevel(text)
		}
		r.fields = append(r.fields, record.Field{Name: capture.Name, Value: value})
		if capture.Name == "status" {
			r.fields = append(r.fields, record.Field{Name: record.Level, Value: record.Text(statusLevel(value.Number))})
		}
	}
	return at
}

func (r *reader) presetTime(number int, p *preset, text string) int64 {
	switch at, ok := p.times.Parse(text, r.opts.Zone, r.latest); {
	case !ok || p.TimeFormat == yearFirst && r.mayHaveYearLast(text, at):
		r.unreadable.note(number, record.Message, text)
	case at.After(r.latest):
		r.ahead.note(number, record.Message, text)
	default:
		return at.UnixNano()
	}
	return 0
}

// mayHaveYearLast reports whether a date that was read as long ago is a recent one in another order.
func (r *reader) mayHaveYearLast(text string, read time.Time) bool {
	recent := r.latest.AddDate(0, -1, 0)
	return read.Before(recent) && slices.ContainsFunc([]string{"02/01/06 15:04:05", "01/02/06 15:04:05"}, func(layout string) bool {
		at, err := time.Parse(layout, text)
		return err == nil && at.After(recent) && at.Before(r.latest)
	})
}

// KlogLevel is the level for one of the letters I, W, E and F.
func KlogLevel(letter string) string { return record.Levels()[2+strings.Index("IWEF", letter)] }

func statusLevel(status float64) string {
	switch {
	case status >= 500:
		return "error"
	case status >= 400:
		return "warn"
	}
	return "info"
}
