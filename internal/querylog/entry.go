package querylog

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/metadb"
)

// maxTextBytes bounds each text of an entry, and maxUses its list of fields.
const maxTextBytes, maxUses = 8 << 10, 64

// Query is who asked what, as both the log and the list of running queries say it.
type Query struct {
	// User is an e-mail address, or "team NAME" for what runs in a team's name.
	User string `json:"user"`
	// Via is session, token or server.
	Via         string         `json:"via"`
	Address     string         `json:"address,omitempty"`
	Origin      gateway.Origin `json:"origin"`
	Kind        string         `json:"kind"`
	Table       string         `json:"table"`
	Fingerprint string         `json:"fingerprint"`
	ElapsedMS   float64        `json:"elapsed_ms"`
	RowsRead    uint64         `json:"rows_read"`
}

// entry is a line of the log.
type entry struct {
	Query
	Timestamp    time.Time       `json:"timestamp"`
	Level        string          `json:"level"`
	Domain       gateway.Origin  `json:"domain"`
	Message      string          `json:"message"`
	TableIDs     string          `json:"table_ids"`
	Shape        string          `json:"shape,omitempty"`
	Uses         string          `json:"uses,omitempty"`
	RangeSeconds int64           `json:"range_seconds"`
	WaitedMS     float64         `json:"waited_ms"`
	EngineMS     float64         `json:"engine_ms"`
	Statements   int64           `json:"statements"`
	Cached       bool            `json:"cached"`
	Outcome      gateway.Outcome `json:"outcome"`
	Reason       string          `json:"reason,omitempty"`
}

// Describer words records. It remembers the names that it has looked up, so it is for one batch.
type Describer struct {
	meta  *metadb.DB
	names map[access.Principal]string
}

// NewDescriber returns a Describer.
func NewDescriber(meta *metadb.DB) Describer { return Describer{meta, map[access.Principal]string{}} }

// Describe returns a record's Query and Outline.
func (d Describer) Describe(ctx context.Context, r gateway.Record) (Query, gateway.Outline, error) {
	name, known := d.names[r.Who]
	if !known {
		err := d.meta.Read(ctx).Raw("SELECT email FROM users WHERE id = ? UNION ALL SELECT 'team ' || name FROM teams WHERE id = ?", r.Who.UserID(), r.Who.TeamID()).Scan(&name).Error
		if err != nil {
			return Query{}, gateway.Outline{}, err
		}
		d.names[r.Who] = name
	}
	outline := r.Outline()
	q := Query{
		User: name, Via: "session", Address: r.Address, Origin: r.Origin, Kind: r.Kind, Table: Shorten(strings.Join(r.Tables(), ", ")),
		Fingerprint: outline.Fingerprint, ElapsedMS: milliseconds(r.Elapsed), RowsRead: r.LinesRead,
	}
	if r.Who.ByAPIToken() {
		q.Via = "token"
	} else if r.Who.UserID() == 0 || r.Address == "" {
		q.Via = "server"
	}
	return q, outline, nil
}

func (l *Log) encode(ctx context.Context, out io.Writer) error {
	erased, err := l.latelyErased(ctx)
	if err != nil {
		return err
	}
	describer, encoder := NewDescriber(l.cfg.Meta), json.NewEncoder(out)
	for _, r := range l.batch {
		q, outline, err := describer.Describe(ctx, r)
		if err != nil {
			return err
		}
		e := entry{
			Query: q, Timestamp: r.Ended.Add(l.ahead).UTC(), Level: levelOf(r.Outcome), Domain: r.Origin, Message: withheld, TableIDs: marksOf(r),
			RangeSeconds: int64(r.Range.Seconds()), WaitedMS: milliseconds(r.Waited), EngineMS: milliseconds(r.Ran),
			Statements: r.Statements, Cached: r.Cached, Outcome: r.Outcome,
		}
		if !slices.ContainsFunc(erased, func(id int64) bool { return strings.Contains(e.TableIDs, mark(id)) }) {
			uses, _ := json.Marshal(outline.Uses[:min(len(outline.Uses), maxUses)]) // it is only strings
			// The kind comes first also because a message that is a JSON object would be unwrapped, and could forge the other fields.
			e.Message, e.Shape, e.Uses, e.Reason = strings.TrimSpace(r.Kind+" "+Shorten(r.Text)), Shorten(outline.Shape), string(uses), Shorten(r.Reason)
		}
		if err := encoder.Encode(e); err != nil {
			return err
		}
	}
	return nil
}

func marksOf(r gateway.Record) string {
	marks := make([]string, len(r.Targets))
	for i, target := range r.Targets {
		marks[i] = mark(target.Grant.TableID())
	}
	slices.Sort(marks)
	return strings.Join(slices.Compact(marks), "")
}

func levelOf(outcome gateway.Outcome) string {
	switch outcome {
	case gateway.Done, gateway.Cancelled:
		return "info"
	case gateway.Failed:
		return "error"
	default:
		return "warn"
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Shorten cuts a text to the length that the log keeps.
func Shorten(text string) string {
	if len(text) <= maxTextBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxTextBytes], "") + "…"
}
