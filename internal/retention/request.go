package retention

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
)

const (
	maxReasonLength      = 200
	confirmationLifetime = time.Hour
)

// Request says which lines of a table to erase.
type Request struct {
	Query string `json:"query" form:"query"`
	// From and To are written as a search's, in UTC unless they name a zone. The default is all time.
	From string `json:"from" form:"from"`
	To   string `json:"to" form:"to"`
	// Reason is kept with the erasure and in the audit log.
	Reason string `json:"reason" form:"reason"`
	// Confirmation comes from the Preview of the same query and range.
	Confirmation string `json:"confirmation" form:"confirmation"`
}

func (req Request) criteria(now time.Time) (criteria query.Criteria, err error) {
	criteria = query.Criteria{Range: catalog.AllTime(), Zone: time.UTC, Now: now}
	if strings.TrimSpace(req.Query) == "" {
		return criteria, fault.InField("query", "Say which lines to erase, as in a search. For all the lines of a time range, write *.")
	}
	if criteria.Filter, err = syntax.Parse(req.Query); err != nil {
		return criteria, inQuery(err)
	}
	for _, end := range []struct {
		key, text string
		at        *int64
	}{{"from", req.From, &criteria.Range.From}, {"to", req.To, &criteria.Range.To}} {
		if text := strings.TrimSpace(end.text); text != "" {
			var ok bool
			if *end.at, ok = query.ParseInstant(text, time.UTC, now); !ok {
				return criteria, fault.InField(end.key, "%.60q is not a time. %s", text, query.TimeForms)
			}
		}
	}
	if criteria.Range.Empty() {
		return criteria, fault.InField("from", "The range must end after it starts.")
	}
	return criteria, checkReason(req.Reason, criteria.Filter)
}

// inQuery points a mistake in a search at the request's key for it.
func inQuery(err error) error {
	if !fault.Is(err, fault.Invalid) {
		return err
	}
	mistake := *fault.From(err)
	mistake.Field = "query"
	return &mistake
}

// checkReason takes the longest text that the query looks for to be the secret, unless that is too short to be one.
func checkReason(reason string, filter syntax.Node) error {
	if utf8.RuneCountInString(reason) > maxReasonLength {
		return fault.InField("reason", "Keep the reason to %d characters.", maxReasonLength)
	}
	var longest string
	for term := range syntax.Terms(filter) {
		for _, part := range term.Value.Parts {
			if len(part) > len(longest) {
				longest = part
			}
		}
	}
	if len(longest) > 3 && strings.Contains(strings.ToLower(reason), strings.ToLower(longest)) {
		return fault.InField("reason", "The reason is kept for good, so it must not repeat what is to be erased. Name a ticket instead.")
	}
	return nil
}

// confirmation shows that who saw a preview of the request's lines. Nothing of it is stored.
func (s *Service) confirmation(who access.Principal, tableID int64, req Request, at time.Time) string {
	mac := hmac.New(sha256.New, s.cfg.Secret)
	fmt.Fprintf(mac, "erasure %d %d %d %q %q %q", who.UserID(), tableID, at.UnixNano(), req.Query, req.From, req.To)
	return fmt.Sprintf("%d.%x", at.UnixNano(), mac.Sum(nil))
}

// previewedAt is the time of the request's preview, from which a range such as now-1h counts.
func (s *Service) previewedAt(who access.Principal, tableID int64, req Request) (time.Time, error) {
	text, _, _ := strings.Cut(req.Confirmation, ".")
	nanos, _ := strconv.ParseInt(text, 10, 64)
	at := time.Unix(0, nanos)
	if s.cfg.Now().Sub(at) < confirmationLifetime && hmac.Equal([]byte(req.Confirmation), []byte(s.confirmation(who, tableID, req, at))) {
		return at, nil
	}
	return at, fault.InField("confirmation", "An erasure cannot be undone, so it needs the confirmation from your preview of the same query and range, within the last hour. Preview it first.")
}
