package pipeline

import (
	"fmt"
	"time"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/grok"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// Setting is what steps need to know of the table and the request.
type Setting struct {
	decode.Options
	Table        string
	SearchFields []string
	Columns      []models.Column
}

// SettingOf is a table's, for a request with those options.
func SettingOf(table *catalog.Table, options decode.Options) Setting {
	return Setting{options, table.Name, table.Settings.SearchFields, table.Current().Schema.Columns}
}

// Runner takes the lines of one request through a Pipeline, one at a time.
type Runner struct {
	pipeline *Pipeline
	setting  Setting
	lineage  *Lineage
	// coreKeys holds the keys that fill each core column in JSON.
	coreKeys map[string][]string

	// fields starts with the core columns of text. One named timestamp is text that may yet become the time.
	fields  []record.Field
	time    int64
	twins   int
	dropped bool
	// pieces and rewrites tell where values came from whose addresses no longer do.
	pieces   []piece
	rewrites []rewrite

	matcher grok.Matcher
	objects decode.Objects
	found   []record.Field
	out     record.Record
}

// Runner notes in lineage which fields it takes from which.
func (p *Pipeline) Runner(setting Setting, lineage *Lineage) *Runner {
	r := &Runner{pipeline: p, setting: setting, lineage: lineage, coreKeys: map[string][]string{}}
	for _, column := range [...]string{record.Timestamp, record.Message, record.Domain, record.Level, record.Host} {
		r.coreKeys[column] = record.SourceKeys(column, setting.CoreKeys)
	}
	return r
}

// Outcome is what a step did with a line.
type Outcome string

// The outcomes.
const (
	Applied Outcome = "applied"
	Skipped Outcome = "skipped" // by its condition
	Failed  Outcome = "failed"
	Dropped Outcome = "dropped"
)

// Run returns what the steps make of a record, or nil if one drops it. That is valid until the next call, and while in is.
func (r *Runner) Run(in *record.Record) *record.Record { return r.run(in, nil) }

func (r *Runner) run(in *record.Record, observe func(outcome Outcome, cause string)) *record.Record {
	r.load(in)
	mark := ""
	for i := range r.pipeline.steps {
		s, outcome, cause := &r.pipeline.steps[i], Applied, ""
		if s.condition != nil && !s.condition(r) {
			outcome = Skipped
		} else if cause = s.act(r); r.dropped {
			outcome = Dropped
		} else if cause != "" {
			if outcome = Failed; mark == "" {
				mark = fmt.Sprintf("step %d (%s): %s", i+1, s.kind, cause)
			}
		}
		if observe != nil {
			observe(outcome, cause)
		}
		if r.dropped {
			return nil
		}
	}
	return r.finish(in.Time, mark)
}

func (r *Runner) load(in *record.Record) {
	r.objects.Reset()
	r.time, r.twins, r.dropped = in.Time, 1, false
	r.fields = append(append(r.fields[:0],
		record.Field{Name: record.Message, Value: record.Text(in.Message)}, record.Field{Name: record.Domain, Value: record.Text(in.Domain)},
		record.Field{Name: record.Level, Value: record.Text(in.Level)}, record.Field{Name: record.Host, Value: record.Text(in.Host)},
	), in.Fields...)
	r.pieces, r.rewrites = r.pieces[:0], nil
	for i := range in.Fields {
		if field := &in.Fields[i]; contains(in.Message, field.Name) && !contains(in.Message, field.Text) { // a preset undid its escapes
			r.pieces = append(r.pieces, pieceOf(in.Message, in.Fields, i))
		}
	}
}

func (r *Runner) finish(sentTime int64, mark string) *record.Record {
	if at := r.find(record.Timestamp); at >= 0 {
		text := r.cut(at)
		if when, cause := r.readTime(decode.TimeFormat{}, r.setting.Zone, text.String()); cause != "" || when != r.time {
			if r.keepTwin(record.Timestamp, text); mark == "" && cause != "" {
				mark = "timestamp " + cause
			}
		}
	}
	if sentTime != 0 && sentTime != r.time {
		r.keepTwin(record.Timestamp, record.Text(timeText(sentTime)))
	}
	if mark != "" {
		r.put(ErrorField, record.Text(mark))
	}
	f := r.fields
	r.out = record.Record{Time: r.time, Message: f[0].Text, Domain: f[1].Text, Level: f[2].Text, Host: f[3].Text, Fields: f[coreCount:]}
	if r.setting.Domain != "" { // a token's domain decides who may read the line
		r.out.Domain = r.setting.Domain
	}
	return &r.out
}

func timeText(nanos int64) string { return time.Unix(0, nanos).UTC().Format(time.RFC3339Nano) }

func (r *Runner) readTime(format decode.TimeFormat, zone *time.Location, text string) (nanos int64, cause string) {
	latest := r.setting.Now.Add(24 * time.Hour)
	switch at, ok := format.Parse(text, zone, latest); {
	case !ok || at.UnixNano() == 0:
		return 0, "is unreadable or ambiguous as a time"
	case at.After(latest):
		return 0, "is over a day ahead"
	default:
		return at.UnixNano(), ""
	}
}
