package views

import (
	"hash/crc32"
	"strconv"
	"time"

	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

// AsTyped is the parameter that keeps a query from being run again as a phrase.
const AsTyped = "as_typed"

// AsTypedMark is AsTyped's value for one query. Parameters pass from search to search, and the next paste is to be helped again.
func AsTypedMark(query string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(query))), 36)
}

func (s Search) asTypedURL() string { return s.with("q", s.Rerun, AsTyped, AsTypedMark(s.Rerun)) }

// phraseURL is empty for text that is too long to be a phrase.
func (s Search) phraseURL() string {
	phrase := syntax.AsPhrase(s.Request.Query)
	if _, err := syntax.Parse(phrase); err != nil {
		return ""
	}
	return s.with("q", phrase)
}

func (s Search) hintURL(hint search.Hint) string {
	var changes []string
	if hint.Query != nil {
		changes = append(changes, "q", *hint.Query)
	}
	if hint.From != "" {
		changes = append(changes, "from", hint.From, "to", hint.To)
	}
	if hint.AllDomains {
		changes = append(changes, "domain", "")
	}
	if hint.AnyArrival {
		changes = append(changes, "arrived_from", "", "arrived_to", "", "lateness", "")
	}
	return s.with(changes...)
}

func (s Search) hintedRange(hint search.Hint) string {
	from, _ := time.Parse(time.RFC3339, hint.From)
	to, _ := time.Parse(time.RFC3339, hint.To)
	return s.formatRange(from, to)
}

func fieldHintCount(field search.FieldHint) string {
	if field.AtLeast {
		return comma(field.Count) + "+"
	}
	return comma(field.Count)
}
