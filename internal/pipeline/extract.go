package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/grok"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// extractor compiles what grok, regex, json and logfmt share: each takes the text of one field apart.
func (p *Pipeline) extractor(s models.Step, extract func(r *Runner, source, text string) (cause string)) (action, error) {
	if len(s.Prefix) > maxNameBytes {
		return nil, fault.InField("prefix", "A prefix can have up to %d bytes.", maxNameBytes)
	}
	source := cmp.Or(s.Field, record.Message)
	p.parsesMessages = p.parsesMessages || source == record.Message && s.If == ""
	return func(r *Runner) string {
		at := r.find(source)
		if r.missing(at) {
			return source + " is missing"
		}
		return extract(r, source, r.fields[at].String())
	}, checkName("field", source)
}

func compilePatterns(s models.Step) (patterns []*grok.Pattern, err error) {
	for _, text := range patternsOf(s) {
		var pattern *grok.Pattern
		if s.Type == "grok" {
			pattern, err = grok.Compile(text, s.Definitions)
		} else {
			pattern, err = grok.CompileRegexp(text)
		}
		if err != nil {
			return nil, fault.InField("pattern", "The pattern %.40q cannot be used: %s.", text, err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

func compileGrok(p *Pipeline, s models.Step) (action, error) {
	patterns, err := compilePatterns(s)
	if err != nil {
		return nil, err
	}
	known := len(p.Extractions)
	captures := 0
	for _, pattern := range patterns {
		for _, capture := range pattern.Captures {
			if err := checkName("pattern", capture.Name); err != nil {
				return nil, err
			}
			captures++
			if e := (models.Extraction{Source: cmp.Or(s.Field, record.Message), Field: capture.Name}); !slices.Contains(p.Extractions[known:], e) {
				p.Extractions = appendExtraction(p.Extractions, e)
			}
		}
	}
	if captures == 0 {
		return nil, fault.InField("pattern", "Write a pattern that names what it takes, as in %s.",
			map[string]string{"grok": "%{IP:client} %{INT:status:int}", "regex": `took (?<ms>\d+)`}[s.Type])
	}
	return p.extractor(s, func(r *Runner, source, text string) string {
		for _, pattern := range patterns {
			if r.matcher.Match(pattern, text) {
				return r.putCaptures(pattern)
			}
		}
		return source + " does not match"
	})
}

func (r *Runner) putCaptures(pattern *grok.Pattern) (cause string) {
	for _, capture := range pattern.Captures {
		field := record.Field{Name: capture.Name, Value: decode.Captured(r.matcher.Text(capture))}
		if field.Text == "" {
			continue
		}
		if capture.Type != "" {
			if number, ok := convert(field.Value, capture.Type); ok {
				number.Text = field.Text // for noteOverlaps
				field.Value = number
			} else {
				cause = capture.Name + " is no " + capture.Type
			}
		}
		r.noteOverlaps(piece{name: field.Name, text: field.Text}, r.horizon(), models.Extraction{})
		r.put(field.Name, field.Value)
	}
	return cause
}

func compileJSON(p *Pipeline, s models.Step) (action, error) {
	return p.extractor(s, func(r *Runner, source, text string) string {
		fields, isObject := r.objects.Fields(text)
		if !isObject {
			return source + " is no JSON object"
		}
		if r.found = append(r.found[:0], fields...); r.full() {
			return tooManyFields
		}
		if source != record.Message { // its fields hold all of it
			r.cut(r.find(source))
		}
		r.putFound(source, text, s.Prefix)
		return ""
	})
}

func compileLogfmt(p *Pipeline, s models.Step) (action, error) {
	return p.extractor(s, func(r *Runner, source, text string) string {
		if r.found, _ = decode.AppendLogfmt(r.found[:0], text); len(r.found) == 0 {
			return source + " has no key=value pairs"
		} else if r.full() {
			return tooManyFields
		}
		r.putFound(source, text, s.Prefix)
		return ""
	})
}

const tooManyFields = "the line would have more than 2,000 fields"

func (r *Runner) full() bool { return len(r.fields)-coreCount+len(r.found) > decode.MaxFields }

// putFound adds keys and values. Without a prefix, they fill the core columns as those of a JSON line do.
func (r *Runner) putFound(source, text, prefix string) {
	earlier := r.horizon()
	for i := range r.found {
		found := pieceOf(text, r.found, i)
		found.name = prefix + found.name
		e := models.Extraction{Source: source, Field: found.name, FromLine: true, Array: r.found[i].Kind == record.Array}
		r.lineage.note(e)
		r.noteOverlaps(found, earlier, e)
		r.pieces = append(r.pieces, found)
	}
	for i := range r.found { // only now, since pieceOf goes by the names' addresses
		r.found[i].Name = r.pieces[earlier.pieces+i].name
	}
	if prefix == "" {
		for _, column := range [...]string{record.Timestamp, record.Message, record.Domain, record.Level, record.Host} {
			r.fillFromFound(source, column)
		}
	}
	for _, field := range r.found {
		r.put(field.Name, field.Value)
	}
}

// fillFromFound renames the key that gives the time or the message, and copies that of another column.
func (r *Runner) fillFromFound(source, column string) {
	for _, key := range r.coreKeys[column] {
		at := slices.IndexFunc(r.found, func(field record.Field) bool {
			return len(field.Name) == len(key) && strings.EqualFold(field.Name, key)
		})
		if at < 0 || r.found[at].Kind == record.Array || r.found[at].Kind == record.Bool {
			continue
		}
		field := r.found[at]
		if field.Name == column {
			return
		}
		if column == record.Timestamp {
			if _, cause := r.readTime(decode.TimeFormat{}, r.setting.Zone, field.String()); cause != "" || strings.EqualFold(key, "date") {
				continue
			}
		}
		r.lineage.note(models.Extraction{Source: source, Field: column})
		if column == record.Timestamp || column == record.Message {
			r.found[at].Name = column
		} else {
			r.found = append(r.found, record.Field{Name: column, Value: field.Value})
		}
		return
	}
}
