package search

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/usersql"
)

// MaxSQLRows bounds the rows of a statement's answer.
const MaxSQLRows = 100_000

// SQLRequest is a SELECT, and the lines that each log table in it stands for. The other keys are those of a Scope.
type SQLRequest struct {
	SQL string `json:"sql" query:"sql"`
	// Query is a search that every line must match, in every table.
	Query   string   `json:"q,omitempty" query:"q"`
	From    Instant  `json:"from,omitempty" query:"from"`
	To      Instant  `json:"to,omitempty" query:"to"`
	Domains []string `json:"domain,omitempty" query:"domain"`
	As      string   `json:"view_as,omitempty" query:"view_as"`
	// Zone is that of From, To and searches. SQL's own times are in UTC.
	Zone  string `json:"tz,omitempty" query:"tz"`
	Cache *bool  `json:"cache,omitempty" query:"cache"`
	// Limit cuts the answer off after so many rows. Without it, an answer of more than MaxSQLRows is refused.
	Limit int `json:"limit,omitempty" query:"limit"`
}

// Instant is a time as a Scope takes it. In JSON it may also be a number.
type Instant string

// UnmarshalJSON implements json.Unmarshaler.
func (i *Instant) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(i)) != nil {
		*i = Instant(text)
	}
	return nil
}

// SQLResult is a statement's answer. Other callers may hold the same rows, so none may change them.
type SQLResult struct {
	Columns []logdb.AnswerColumn `json:"columns"`
	// Rows hold the types that logdb.Answer lists.
	Rows [][]any `json:"rows"`
	// Truncated says that the request's Limit left out some rows.
	Truncated bool     `json:"truncated"`
	Stats     Stats    `json:"stats"`
	Warnings  []string `json:"warnings"`
	// From and To are the range that was read.
	From time.Time `json:"-"`
	To   time.Time `json:"-"`
}

// OtherTables has the tables that hold no lines, such as lookup tables.
type OtherTables interface {
	// SQLTable returns the table of that name if who may read it, and else nil.
	SQLTable(ctx context.Context, who access.Principal, name string) (usersql.Table, error)
}

// SQL runs a SELECT in which each table stands for the lines of the request's range that who may see.
func (s *Service) SQL(ctx context.Context, who access.Principal, req SQLRequest) (SQLResult, error) {
	if req.Limit < 0 || req.Limit > MaxSQLRows {
		return SQLResult{}, fault.InField("limit", "The limit must be from 1 to %d.", MaxSQLRows)
	}
	asked, err := s.prepareSQL(ctx, who, req)
	if err != nil {
		return SQLResult{}, err
	}
	return readCached(ctx, s, who, gateway.SQL, asked, nil, asked.answer)
}

func (r *SQLResult) account() *Stats { return &r.Stats }

// CheckSQL finds the mistakes that a statement's text and the names of its tables show. It reads no lines.
func (s *Service) CheckSQL(ctx context.Context, who access.Principal, sql string) error {
	_, err := s.prepareSQL(ctx, who, SQLRequest{SQL: sql})
	return err
}

// sqlQuestion is a request whose statement has been parsed, and whose tables have been found.
type sqlQuestion struct {
	SQLRequest
	scope  Scope
	parsed *usersql.Query
	others map[string]usersql.Table
}

// about keeps from the cache what depends on more than stored lines.
func (q sqlQuestion) about() Scope {
	if q.scope.Cache = q.Cache; q.parsed.Volatile || len(q.others) > 0 || len(q.scope.Tables) == 0 {
		q.scope.Cache = new(false)
	}
	return q.scope
}

func (s *Service) prepareSQL(ctx context.Context, who access.Principal, req SQLRequest) (q sqlQuestion, err error) {
	q = sqlQuestion{SQLRequest: req, others: map[string]usersql.Table{}}
	q.scope = Scope{Query: req.Query, From: string(req.From), To: string(req.To), Domains: req.Domains, As: req.As, Zone: req.Zone, statement: req.SQL}
	if q.parsed, err = s.sql.Parse(req.SQL); err != nil {
		return q, err
	}
	if len(q.parsed.Tables) == 0 { // no Grant will turn away a caller who may read nothing at all
		_, err = s.access.Readable(ctx, who)
	}
	for _, name := range q.parsed.Tables {
		_, err := s.access.AuthorizeAs(ctx, who, name, req.As)
		if err == nil {
			q.scope.Tables = append(q.scope.Tables, name)
			continue
		}
		if fault.Is(err, fault.NotFound) && s.otherTables != nil {
			if other, failure := s.otherTables.SQLTable(ctx, who, name); other != nil || failure != nil {
				q.others[name], err = other, failure
			}
		}
		if err != nil {
			return q, q.parsed.AtTable(name, err)
		}
	}
	return q, err
}

func (q sqlQuestion) answer(ctx context.Context, r *reading) (SQLResult, error) {
	tables, inventories := maps.Clone(q.others), r.inventories()
	if err := r.failure(); err != nil {
		return SQLResult{}, err
	}
	var logs sqlTables
	for i, target := range r.targets {
		table := &query.SQLTable{Target: target, Criteria: r.criteria, Fields: inventories[i]}
		table.Ask = func(statement query.Readable[query.NumberKinds]) ([]query.NumberKinds, error) {
			return run(ctx, r, statement)
		}
		tables[target.Grant.TableName()], logs = table, append(logs, table)
	}
	statement, err := query.RewriteSQL(q.parsed, tables, r.criteria, cmp.Or(q.Limit, MaxSQLRows))
	if err != nil {
		return SQLResult{}, err
	}
	answer, err := gateway.Remember(r.cache, statement.Identity(), r.criteria.Range, func() (logdb.Answer, int, error) {
		answers, err := run(ctx, r, statement)
		if err != nil {
			return logdb.Answer{}, 0, err
		}
		idsAsText(answers[0])
		return answers[0], answers[0].Bytes, nil
	})
	if err != nil {
		return SQLResult{}, logs.advise(r, err)
	}
	if answer.More && q.Limit == 0 {
		return SQLResult{}, fault.New(fault.TooCostly, "The answer has more than %s rows. Add a LIMIT, or group them.", humanize.Comma(MaxSQLRows))
	}
	return SQLResult{
		Columns: answer.Columns, Rows: answer.Rows, Truncated: answer.More, Stats: r.stats(), Warnings: logs.warnings(r),
		From: r.inZone(r.criteria.Range.From), To: r.inZone(r.criteria.Range.To),
	}, nil
}

// idsAsText writes _id as a search does, since JavaScript would round it.
func idsAsText(answer logdb.Answer) {
	for at, column := range answer.Columns {
		if !strings.HasSuffix("."+column.Name, "."+record.ID) { // a join's second one is b._id
			continue
		}
		for _, row := range answer.Rows {
			if id, ok := row[at].(uint64); ok {
				row[at] = strconv.FormatUint(id, 10)
			}
		}
	}
}
