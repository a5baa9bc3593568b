package search

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// mostSuggestions bounds the names, or the values, of one Completion.
const mostSuggestions = 20

// CompleteRequest asks what could be typed next. The Scope's query need not parse.
type CompleteRequest struct {
	Scope
	// At is the number of characters before the caret. The default is all of them.
	At *int `query:"at"`
}

// Completion is the answer to a CompleteRequest, the likeliest suggestion first.
type Completion struct {
	Suggestions []Suggestion `json:"suggestions"`
	// Partial says that the values, and their counts, come only from the lines since Since.
	Partial bool       `json:"partial"`
	Since   *time.Time `json:"since,omitempty"`
	Stats   Stats      `json:"stats"`
}

// Suggestion is Text that replaces the query's characters from Start up to End, counted from 0.
type Suggestion struct {
	// Kind is field, operator, value or keyword.
	Kind  string `json:"kind"`
	Label string `json:"label"`
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	// Types are a field's, Count is a value's, and Meaning is for the others.
	Types   []string `json:"types,omitempty"`
	Count   uint64   `json:"count,omitempty"`
	Meaning string   `json:"meaning,omitempty"`
}

// Complete suggests field names, operators, values and keywords for the caret of a half-typed query.
func (s *Service) Complete(ctx context.Context, who access.Principal, req CompleteRequest) (Completion, error) {
	text, scope := req.Query, req.Scope
	scope.Query = ""
	var caret syntax.Caret
	return read(ctx, s, who, "completion", scope, func(*reading) error {
		at, err := req.offset()
		if err == nil {
			caret, err = syntax.CaretAt(text, at)
		}
		return err
	}, func(r *reading) (result Completion, err error) {
		c := completer{r, caret, text}
		var found []Suggestion
		switch caret.Wants {
		case syntax.WantsTerm:
			found = slices.Concat(c.operators(), c.keywords(), c.names())
		case syntax.WantsName:
			found = c.names()
		case syntax.WantsValue:
			if found, err = c.values(ctx, &result); caret.TakesLogic {
				found = append(c.keywords(), found...)
			} else {
				found = slices.Concat(found, c.operators(), c.keywords())
			}
		}
		result.Suggestions = make([]Suggestion, len(found))
		for i, suggestion := range found {
			suggestion.Start, suggestion.End = utf8.RuneCountInString(text[:suggestion.Start]), utf8.RuneCountInString(text[:caret.End])
			result.Suggestions[i] = suggestion
		}
		result.Stats = r.stats()
		result.Stats.Sampled = result.Partial
		return result, err
	})
}

// offset is the caret's place in bytes.
func (req CompleteRequest) offset() (int, error) {
	characters := 0
	for offset := range req.Query {
		if req.At != nil && *req.At == characters {
			return offset, nil
		}
		characters++
	}
	if req.At != nil && *req.At != characters {
		return 0, fault.InField("at", "The caret must be from 0 to %d, the number of characters in q. Leave at out for the end.", characters)
	}
	return len(req.Query), nil
}

// completer makes Suggestions that have only their Start, and that in bytes.
type completer struct {
	*reading
	caret syntax.Caret
	text  string
}

// finished adds the space after a value or keyword, unless something ends it already.
func (c completer) finished(text string) string {
	if strings.IndexAny(c.text[c.caret.End:], " )") == 0 {
		return text
	}
	return text + " "
}

func (c completer) keywords() (found []Suggestion) {
	for _, keyword := range []struct {
		word, meaning string
		fits          bool
	}{
		{"AND", "both match", c.caret.TakesLogic},
		{"OR", "either matches", c.caret.TakesLogic},
		{"NOT", "leave out what matches", c.caret.TakesNot},
	} {
		if keyword.fits && strings.HasPrefix(keyword.word, strings.ToUpper(c.caret.Typed)) && (c.caret.Typed != "" || c.caret.TakesLogic) {
			found = append(found, Suggestion{Kind: "keyword", Label: keyword.word, Text: c.finished(keyword.word), Start: c.caret.Start, Meaning: keyword.meaning})
		}
	}
	return found
}

func (c completer) operators() (found []Suggestion) {
	if !c.caret.TakesOperator || !c.knows(c.caret.Field.Name) {
		return nil
	}
	field, typed := c.describe(c.caret.Field.Name), strings.TrimSpace(c.text[c.caret.OperatorStart:c.caret.End])
	for _, operator := range operatorsFor(field) {
		if operator.sign == typed || typed == "!" && operator.sign != "!=" {
			continue
		}
		found = append(found, Suggestion{Kind: "operator", Label: field.Name + operator.sign, Text: operator.sign, Start: c.caret.OperatorStart, Meaning: operator.meaning})
	}
	return found
}

type fieldOperator struct{ sign, meaning string }

// operatorsFor lists those that suit a field's types, the usual one first.
func operatorsFor(field FieldInfo) []fieldOperator {
	is := func(name string) bool { return slices.Contains(field.Types, name) }
	isNot, present := fieldOperator{"!=", "is not"}, fieldOperator{":*", "is present"}
	compare := []fieldOperator{{">=", "is at least"}, {">", "is more than"}, {"<=", "is at most"}, {"<", "is less than"}}
	switch {
	case field.Name == record.Level:
		return []fieldOperator{{":", "is"}, {">=", "is that severe or worse"}, {"<=", "is no more severe"}, isNot, present}
	case is("string") || is("array") || is("ip"):
		operators := []fieldOperator{{":", "has the word or phrase"}, {"=", "is exactly"}, isNot, {"~", "matches a regular expression"}}
		if is("number") {
			operators = append(operators, compare...)
		}
		return append(operators, present)
	case is("time"):
		return []fieldOperator{{">=", "is at or after"}, {"<", "is before"}}
	case is("bool") && !is("number"):
		return []fieldOperator{{":", "is"}, isNot, present}
	default:
		return slices.Concat([]fieldOperator{{":", "equals"}, isNot}, compare, []fieldOperator{present})
	}
}
