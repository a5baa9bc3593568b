package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/logdb"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/internal/usersql"
)

// DraftRequest is a search to be written as SQL. It is an aggregation if it has Metrics, and else a list of lines.
type DraftRequest struct {
	AggregateRequest
	Columns []string `query:"column"`
	Order   string   `query:"order"`
}

// DraftSQL writes a search as a request for SQL that finds the same lines.
func (s *Service) DraftSQL(ctx context.Context, who access.Principal, req DraftRequest) (SQLRequest, error) {
	return read(ctx, s, who, "fields", req.Scope, nil, func(r *reading) (SQLRequest, error) {
		d, draft := &draft{reading: r}, SQLRequest{From: Instant(req.From), To: Instant(req.To), As: req.As, Zone: req.Zone}
		if len(req.Metrics) == 0 {
			draft.SQL = d.lines(req)
			return draft, nil
		}
		automatic := req.Interval == "auto"
		if automatic {
			req.Interval = ""
		}
		aggregation, err := req.aggregation(r.criteria)
		var step time.Duration
		if automatic {
			step, _ = query.RoundInterval(r.criteria.Range, histogramBars)
		} else if req.Interval != "" && err == nil {
			step, err = parseInterval(req.Interval)
		}
		draft.SQL = d.groups(req, aggregation, step)
		return draft, err
	})
}

// draft writes one statement, and notes the fields that it names.
type draft struct {
	*reading
	named []string
}

// name gives a field that no table has a type, without which it would be refused.
func (d *draft) name(field syntax.Field) string {
	name := map[syntax.Type]string{syntax.Str: "str.", syntax.Num: "num.", syntax.Bool: "bool."}[field.Type] + field.Name
	if field.Type == syntax.AnyType && !d.knows(name) {
		name = "str." + name
	}
	if !slices.Contains(d.named, name) {
		d.named = append(d.named, name)
	}
	return usersql.Spell(name)
}

func (d *draft) lines(req DraftRequest) string {
	if len(req.Columns) == 0 {
		req.Columns = []string{record.Timestamp, record.Domain, record.Level, record.Host, record.Message}
	}
	var list []string
	for _, column := range req.Columns {
		list = append(list, d.name(syntax.Field{Name: column}))
	}
	order := d.name(syntax.Field{Name: record.Timestamp})
	if req.Order != "asc" {
		order += " DESC"
	}
	return fmt.Sprintf("SELECT %s\n%s\nORDER BY %s\nLIMIT %d", strings.Join(list, ", "), d.from(req.Query), order, cmp.Or(max(req.Limit, 0), 100))
}

func (d *draft) groups(req DraftRequest, aggregation query.Aggregation, step time.Duration) string {
	var list, keys []string
	if step > 0 {
		list, keys = []string{fmt.Sprintf("toStartOfInterval(%s, INTERVAL %s) AS _time", d.name(syntax.Field{Name: record.Timestamp}), lengthInSQL(step))}, []string{"_time"}
	}
	for _, field := range aggregation.By {
		key := d.name(field)
		if d.holdsOnly(field, record.Array) {
			key = "arrayJoin(emptyArrayToSingle(arrayDistinct(" + key + ")))"
		}
		list, keys = append(list, key), append(keys, key)
	}
	for _, metric := range aggregation.Metrics {
		var values string
		if metric.Field.Name != "" {
			if values = d.name(metric.Field); metric.NeedsNumbers() && !d.holdsOnly(metric.Field, record.Number) {
				values = "toFloat64OrNull(toString(" + values + "))"
			}
		}
		list = append(list, metric.UserSQL(values))
	}
	sql := "SELECT " + strings.Join(list, ", ") + "\n" + d.from(req.Query)
	if len(keys) > 0 {
		sql += "\nGROUP BY " + strings.Join(keys, ", ")
	}
	if step > 0 {
		return sql + "\nORDER BY _time"
	} else if len(keys) > 0 {
		return fmt.Sprintf("%s\nORDER BY %s DESC\nLIMIT %d", sql, list[len(keys)], aggregation.Limit)
	}
	return sql
}

func (d *draft) holdsOnly(field syntax.Field, kind record.Kind) bool {
	return field.Type == syntax.AnyType && slices.Equal(d.describe(field.Name).Types, []string{kind.TypeName()})
}

func lengthInSQL(length time.Duration) string {
	names := []string{"DAY", "HOUR", "MINUTE", "SECOND"}
	for i, unit := range []time.Duration{24 * time.Hour, time.Hour, time.Minute, time.Second} {
		if length%unit == 0 {
			return fmt.Sprint(int64(length/unit), " ", names[i])
		}
	}
	return fmt.Sprint(length.Milliseconds(), " MILLISECOND")
}

// from reads several tables as one union of the fields that have been named.
func (d *draft) from(search string) string {
	if len(d.targets) == 1 {
		return "FROM " + usersql.Spell(d.targets[0].Grant.TableName()) + d.where(search, "\n")
	}
	var selects []string
	for i, table := range d.inventories() {
		var list []string
		for _, name := range d.named {
			if types, _ := table.Describe(name); len(types) == 0 && d.knows(name) && !catalog.IsCore(name) && name != record.Table {
				list = append(list, "NULL AS "+usersql.InBackticks(name))
			} else {
				list = append(list, usersql.Spell(name))
			}
		}
		selects = append(selects, "SELECT "+cmp.Or(strings.Join(list, ", "), "1")+" FROM "+usersql.Spell(d.targets[i].Grant.TableName())+d.where(search, " "))
	}
	return "FROM (\n  " + strings.Join(selects, "\n  UNION ALL\n  ") + "\n)"
}

func (d *draft) where(search, space string) string {
	var conditions []string
	if search = strings.TrimSpace(search); search != "" {
		conditions = append(conditions, "search("+logdb.Quote(search)+")")
	}
	if domains := d.criteria.Domains; len(domains) > 0 {
		conditions = append(conditions, "domain IN ("+logdb.QuoteAll(domains)+")")
	}
	if arrival := d.targets[0].Arrival; arrival != catalog.AllTime() {
		conditions = append(conditions, fmt.Sprintf("_id >= %d AND _id < %d", arrival.From, arrival.To))
	}
	if d.criteria.Lateness > 0 {
		conditions = append(conditions, fmt.Sprintf("toUnixTimestamp64Nano(timestamp) >= _id - %d", d.criteria.Lateness))
	}
	if len(conditions) == 0 {
		return ""
	}
	return space + "WHERE " + strings.Join(conditions, " AND ")
}
