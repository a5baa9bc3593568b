package accounts

import (
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/fault"
)

// ListRequest asks for the part of a list in which every word of Query occurs. A Limit of 0 is none.
type ListRequest struct {
	Query  string `query:"q"`
	Offset int    `query:"offset"`
	Limit  int    `query:"limit"`
}

func (r ListRequest) words() []string { return strings.Fields(strings.ToLower(r.Query)) }

func (r ListRequest) check() error {
	if r.Offset < 0 || r.Limit < 0 {
		return fault.New(fault.Invalid, "The offset and the limit cannot be below 0.")
	}
	_, err := cleanLabel("search", strings.Join(r.words(), " "))
	return err
}

// Extent places a page in its list.
type Extent struct {
	ListRequest
	// Matching counts what the Query finds, and Whole the list without it.
	Matching, Whole int
}

// Listing is a page of a list.
type Listing[T any] struct {
	Extent
	Items []T
}

func narrow[T any](all []T, req ListRequest, text func(T) string) (Listing[T], error) {
	if err := req.check(); err != nil {
		return Listing[T]{}, err
	}
	words := req.words()
	found := slices.DeleteFunc(slices.Clone(all), func(item T) bool {
		searched := strings.ToLower(text(item))
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(searched, word) })
	})
	page := found[min(req.Offset, len(found)):]
	if req.Limit > 0 {
		page = page[:min(req.Limit, len(page))]
	}
	return Listing[T]{Extent{req, len(found), len(all)}, page}, nil
}
