package sharing

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	maxDomains      = 1000
	maxHiddenFields = 200
	// The hidden names become a regular expression, which the engine must be able to compile.
	maxHiddenBytes = 16 << 10
)

// Request says what a grant shows. The zero Request shares the whole table, with no end.
type Request struct {
	Domains      []string `json:"domains"`
	Filter       string   `json:"filter"`
	HiddenFields []string `json:"hidden_fields"`
	// ExpiresAt is written as a search's times are, such as 2027-03-01T00:00:00Z or now+30d.
	ExpiresAt string `json:"expires_at"`
}

// Terms are a Request in the one form in which it is stored.
type Terms struct {
	Domains      []string   `json:"domains"`
	Filter       string     `json:"filter"`
	HiddenFields []string   `json:"hidden_fields"`
	ExpiresAt    *time.Time `json:"expires_at"`
}

// termsFor finds what is wrong with a request whatever its table.
func (s *Service) termsFor(req Request) (terms Terms, err error) {
	if terms.Domains, err = cleanNames("domains", req.Domains, maxDomains); err != nil {
		return Terms{}, err
	}
	if terms.HiddenFields, err = cleanNames("hidden_fields", req.HiddenFields, maxHiddenFields); err != nil {
		return Terms{}, err
	}
	if len(strings.Join(terms.HiddenFields, "")) > maxHiddenBytes {
		return Terms{}, fault.InField("hidden_fields", "The hidden names can have up to %d KiB together. Hide their parent instead, or use a *.", maxHiddenBytes>>10)
	}
	for _, name := range terms.HiddenFields {
		if strings.Count(name, ".") > decode.MaxDepth {
			return Terms{}, fault.InField("hidden_fields", "%.100q has over %d dots. Hide its parent instead.", name, decode.MaxDepth)
		}
		if slices.Contains([]string{record.Timestamp, record.ID, record.Table}, strings.ToLower(name)) {
			return Terms{}, fault.InField("hidden_fields", "%s cannot be hidden, because lines are ordered and found by it.", name)
		}
	}
	if err := s.checkFilter(req.Filter); err != nil {
		return Terms{}, err
	}
	terms.Filter = strings.TrimSpace(req.Filter)
	if strings.TrimSpace(req.ExpiresAt) != "" {
		nanos, ok := query.ParseInstant(req.ExpiresAt, time.UTC, s.now())
		if !ok {
			return Terms{}, fault.InField("expires_at", "%.100q is not a time. Write it as 2027-03-01, as 2027-03-01T18:00:00Z, or as now+30d.", req.ExpiresAt)
		}
		terms.ExpiresAt = new(time.Unix(0, nanos).UTC().Truncate(time.Microsecond))
	}
	return terms, nil
}

// cleanNames refuses an empty name. Leaving it out could turn a list of one into no limit at all.
func cleanNames(key string, names []string, limit int) ([]string, error) {
	cleaned := []string{}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name == "" || len(name) > decode.MaxNameBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
			return nil, fault.InField(key, "%.100q is not a name. Each is one line of 1 to %d bytes.", name, decode.MaxNameBytes)
		}
		cleaned = append(cleaned, name)
	}
	if cleaned = slices.Compact(slices.Sorted(slices.Values(cleaned))); len(cleaned) > limit {
		return nil, fault.InField(key, "A grant can list up to %d names here, and this has %d.", limit, len(cleaned))
	}
	return append([]string{}, cleaned...), nil
}

func (s *Service) checkFilter(filter string) error {
	node, err := syntax.Parse(filter)
	if err == nil {
		err = query.Check(node, s.now())
	}
	if err == nil {
		return nil
	}
	mistake := *fault.From(err)
	mistake.Field = "filter"
	return &mistake
}

// String says in a few words what the terms show. Equal terms, and no others, have equal words.
func (t Terms) String() string {
	var limits []string
	if len(t.Domains) > 0 {
		limits = append(limits, fmt.Sprintf("domains %q", t.Domains))
	}
	if t.Filter != "" {
		limits = append(limits, fmt.Sprintf("filter %q", t.Filter))
	}
	if len(t.HiddenFields) > 0 {
		limits = append(limits, fmt.Sprintf("hiding %q", t.HiddenFields))
	}
	if len(limits) == 0 {
		limits = append(limits, "the whole table")
	}
	if t.ExpiresAt != nil {
		limits = append(limits, "until "+t.ExpiresAt.UTC().Format(time.RFC3339Nano))
	}
	return strings.Join(limits, ", ")
}
