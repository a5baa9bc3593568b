package search

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// An id of this length is no ordinary word or number, so a message that holds it is about the same request.
const leastIDInText = 12

// IsTraceField reports whether a name is one of the usual ones for a trace or request id,
// in any letter case, with any separators, and under any parent, as in http.request.id or dd.trace_id.
func IsTraceField(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("._- @", r) })
	for start := max(0, len(words)-2); start < len(words); start++ {
		switch strings.Join(words[start:], "") {
		case "traceid", "requestid", "reqid", "correlationid":
			return true
		}
	}
	return slices.Contains([]string{"@tr", "trace", "req.id", "logging.googleapis.com/trace"}, name)
}

// TraceRequest asks for the lines of one trace or request. Its Scope defaults to all tables and all time.
type TraceRequest struct {
	Request
	ID string `query:"id"`
}

// Trace returns the search that finds an id under any of its usual names, oldest first. Unless a range
// was given, its range is that of the lines found, so that the histogram shows the trace itself.
func (s *Service) Trace(ctx context.Context, who access.Principal, req TraceRequest) (Request, error) {
	found := req.Request
	if found.Table == "" && len(found.Tables) == 0 {
		found.Tables = []string{AllTables}
	}
	if found.Order == "" {
		found.Order = "asc"
	}
	found.Scope = found.anyTime()
	return read(ctx, s, who, "trace", found.Scope, func(r *reading) error {
		if strings.TrimSpace(req.ID) == "" {
			return fault.InField("id", "Give the trace or request id to look for, as in id=4bf92f3577b34da6.")
		}
		r.criteria.Filter = syntax.AllOf(r.traceFilter(req.ID), r.criteria.Filter)
		found.Query = syntax.Print(r.criteria.Filter)
		return nil
	}, func(r *reading) (Request, error) {
		if req.From != "" || req.To != "" || req.Cursor != "" {
			return found, nil
		}
		bounds, err := run(ctx, r, r.selection.Bounds())
		if err == nil && !bounds[0].Empty() {
			// The margin takes in what a request that is still running logs next.
			from, to := time.Unix(0, bounds[0].From).Add(-time.Minute), time.Unix(0, bounds[0].To).Add(5*time.Minute)
			found.From, found.To = from.UTC().Format(time.RFC3339), to.UTC().Format(time.RFC3339)
		}
		return found, err
	})
}

func (r *reading) traceFilter(id string) syntax.Node {
	const mostNames = 50
	var tests []syntax.Node
	for _, name := range r.fieldNames() {
		if IsTraceField(name) && len(tests) < mostNames {
			tests = append(tests, syntax.Having(name, record.Text(id)))
		}
	}
	if len(id) >= leastIDInText || len(tests) == 0 {
		tests = append(tests, syntax.Term{Value: syntax.Value{Parts: []string{id}, Quoted: true}})
	}
	return syntax.AnyOf(tests...)
}
