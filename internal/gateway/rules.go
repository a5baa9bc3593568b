package gateway

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

// rules are all the limits and blocks at one revision.
type rules struct {
	limits map[holder]models.QueryLimit
	// blocks are messages, by fingerprint.
	blocks map[string]string
}

// holder is a user, a team or a table.
type holder struct {
	scope models.LimitScope
	id    int64
}

func newRules(meta *metadb.DB) *metadb.Cache[struct{}, *rules] {
	return metadb.NewCache(meta, func(ctx context.Context, _ struct{}) (*rules, error) {
		var limits []models.QueryLimit
		var blocks []models.QueryBlock
		err := errors.Join(meta.Read(ctx).Find(&limits).Error, meta.Read(ctx).Find(&blocks).Error)
		r := &rules{limits: map[holder]models.QueryLimit{}, blocks: map[string]string{}}
		for _, limit := range limits {
			r.limits[holder{limit.Scope, limit.SubjectID}] = limit
		}
		for _, block := range blocks {
			r.blocks[block.Fingerprint] = block.Message
		}
		return r, err
	})
}

// bound is one limit of one holder. Its value is 0 if there is none.
type bound struct {
	value  int64
	holder holder
	// whose completes "the limit for".
	whose string
}

// bounds are what holds for one query. Each holder counts its own rate and concurrency; of the rest, the strictest holds.
type bounds struct {
	perSecond, concurrent                           []bound
	longestRange, rows, runTime, memory, resultSize bound
}

func (r *rules) boundsOf(ask Ask) (b bounds) {
	if len(r.limits) == 0 {
		return b
	}
	if user := ask.Who.UserID(); user != 0 {
		r.tighten(&b, holder{models.UserScope, user}, "your account")
	}
	for _, target := range ask.Targets {
		r.tighten(&b, holder{models.TableScope, target.Grant.TableID()}, "table "+target.Grant.TableName())
		r.tighten(&b, holder{models.TeamScope, target.Grant.TeamID()}, "the tables of team "+target.Grant.TeamName())
	}
	return b
}

func (r *rules) tighten(b *bounds, h holder, whose string) {
	own, usual := r.limits[h], r.limits[holder{scope: h.scope}]
	count := func(all *[]bound, own, usual int64) {
		if limit := (bound{cmp.Or(own, usual), h, whose}); limit.value > 0 && !slices.Contains(*all, limit) {
			*all = append(*all, limit)
		}
	}
	lower := func(strictest *bound, own, usual int64) {
		*strictest = strictest.orStricter(bound{cmp.Or(own, usual), h, whose})
	}
	count(&b.perSecond, own.PerSecond, usual.PerSecond)
	count(&b.concurrent, own.Concurrent, usual.Concurrent)
	lower(&b.longestRange, int64(own.LongestRange), int64(usual.LongestRange))
	lower(&b.rows, own.RowsScanned, usual.RowsScanned)
	lower(&b.runTime, int64(own.RunTime), int64(usual.RunTime))
	lower(&b.memory, own.Memory, usual.Memory)
	lower(&b.resultSize, own.ResultSize, usual.ResultSize)
}

func (b bound) orStricter(other bound) bound {
	if b.value == 0 || other.value > 0 && other.value < b.value {
		return other
	}
	return b
}

// within is the bound, unless the server's own is stricter.
func (b bound) within(server int64) bound {
	return b.orStricter(bound{value: server, whose: "this server"})
}
