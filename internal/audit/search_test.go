package audit_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/internal/metadb/metadbtest"
	"github.com/logbay/logbay/models"
)

// fixture has an administrator, and the teams shop (1) and bank (2), of which an owner has the first.
type fixture struct {
	*audit.Service
	meta         *metadb.DB
	admin, owner access.Principal
}

func at(day, hour int) time.Time { return time.Date(2027, 1, day, hour, 0, 0, 0, time.UTC) }

func newFixture(t testing.TB) fixture {
	meta, now := metadbtest.New(t), func() time.Time { return at(10, 0) }
	control, err := access.New(meta, now)
	require.NoError(t, err)
	f := fixture{audit.New(audit.Config{Meta: meta, Access: control, KeptDays: 30, Now: now}), meta, access.User(1), access.User(2)}
	f.create(t, []models.User{{Email: "admin@example.com", Admin: true}, {Email: "owner@example.com"}})
	f.create(t, []models.Team{{Name: "Shop"}, {Name: "bank"}})
	f.create(t, &models.Membership{TeamID: 1, UserID: 2, Role: models.Owner})
	return f
}

func (f fixture) create(t testing.TB, records any) {
	require.NoError(t, f.meta.Write(t.Context(), func(tx *gorm.DB) error { return tx.Create(records).Error }))
}

func (f fixture) fill(t *testing.T) fixture {
	entry := func(when time.Time, actor string, team int64, action, target, detail string) models.AuditEntry {
		return models.AuditEntry{CreatedAt: when.UnixMilli(), Actor: actor, Address: "192.0.2.7", TeamID: team, Action: action, Target: target, Detail: detail}
	}
	f.create(t, []models.AuditEntry{
		entry(at(1, 9), "owner@example.com", 1, "table.create", "checkout", ""),
		entry(at(2, 23), "owner@example.com", 1, "table.update", "checkout", "retention from 30 to 7 days"),
		entry(at(3, 1), "owner@example.com.au", 1, "tablet.create", "checkout-eu", `Größe "groß" => 100%`),
		entry(at(5, 9), "admin@example.com", 2, "table.create", "ledger", "retention 7 days"),
		entry(at(4, 9), "", 0, "user.login", "owner@example.com", "after the clock was set back"),
	})
	return f
}

// ids follows a search through pages of two.
func (f fixture) ids(t *testing.T, who access.Principal, req audit.Request) (ids []int64) {
	for req.Limit = 2; ; {
		page, err := f.Search(t.Context(), who, req)
		require.NoError(t, err, "%+v", req)
		for _, entry := range page.Entries {
			ids = append(ids, entry.ID)
		}
		if page.NextCursor == nil {
			return ids
		}
		req.Cursor = *page.NextCursor
	}
}

func TestSearch(t *testing.T) {
	f := newFixture(t).fill(t)
	for req, want := range map[audit.Request][]int64{
		{}:                                      {5, 4, 3, 2, 1},
		{Team: "shop"}:                          {3, 2, 1},
		{Team: "shop", Text: "retention"}:       {2},
		{Text: "RETEN 7"}:                       {4, 2},
		{Text: `"to 7"`}:                        {2},
		{Text: `"7 to"`}:                        nil,
		{Text: "owner@exam"}:                    {5, 3, 2, 1},
		{Text: "192.0.2.7 ledger"}:              {4},
		{Text: "GRÖßE"}:                         {3},
		{Text: "=>"}:                            {3},
		{Text: "0team1"}:                        nil,
		{Text: `ledger OR "checkout`}:           nil,
		{Text: "ledger\x00 \xff"}:               nil,
		{Text: `(ledger*) "" ^ledger:`}:         {4},
		{Actor: " Owner@example.com"}:           {2, 1},
		{Actor: "owner"}:                        nil,
		{Action: "table"}:                       {4, 2, 1},
		{Action: "table.create"}:                {4, 1},
		{Target: "Checkout"}:                    {2, 1},
		{Target: `"`}:                           nil,
		{From: "2027-01-03"}:                    {5, 4, 3},
		{From: "2027-01-03", Zone: "+02:00"}:    {5, 4, 3, 2},
		{To: "2027-01-02T23:00:00Z"}:            {1},
		{From: "now-5d"}:                        {4},
		{From: "2027-01-04", Text: "192"}:       {5, 4},
		{To: "2027-01-05", Text: "owner"}:       {5, 3, 2, 1},
		{From: "2028-01-01"}:                    nil,
		{Action: "table", Target: "ledger"}:     {4},
		{Team: "bank", Target: "checkout"}:      nil,
		{From: "2027-01-02", To: "2027-01-04"}:  {3, 2},
		{Text: "days", Action: "table.update"}:  {2},
		{Actor: "admin@example.com", Text: "7"}: {4},
	} {
		assert.Equal(t, want, f.ids(t, f.admin, req), "%+v", req)
	}

	page, err := f.Search(t.Context(), f.owner, audit.Request{Team: "shop", Text: "retention", Zone: "Asia/Tokyo"})
	require.NoError(t, err)
	require.Len(t, page.Entries, 1)
	assert.Equal(t, "2027-01-03T08:00:00+09:00 Shop", page.Entries[0].Time.Format(time.RFC3339)+" "+page.Entries[0].Team)
}

func TestBadSearchesNameTheirKey(t *testing.T) {
	f := newFixture(t)
	for req, key := range map[audit.Request]string{
		{From: "soon"}: "from", {From: "now", To: "now-1h"}: "to", {Zone: "Mars"}: "tz", {Limit: -1}: "limit", {Limit: 1001}: "limit",
		{Cursor: "-1"}: "cursor", {Text: strings.Repeat("a ", 21)}: "q",
	} {
		_, err := f.Search(t.Context(), f.admin, req)
		assert.Equal(t, key, fault.From(err).Field, "%+v", req)
	}
}

func TestAnOwnerSeesOnlyTheirTeam(t *testing.T) {
	f := newFixture(t).fill(t)
	overview, err := f.Overview(t.Context(), f.owner, "shop")
	require.NoError(t, err)
	assert.Equal(t, audit.Overview{Team: "Shop", Actions: []string{"table.create", "table.update", "tablet.create"}, KeptDays: 30}, overview)
	for team, code := range map[string]fault.Code{"": fault.Forbidden, "bank": fault.NotFound} {
		_, err := f.Search(t.Context(), f.owner, audit.Request{Team: team})
		assert.Equal(t, code, fault.From(err).Code)
	}
}

func TestAnExportHasEveryEntryAndIsRecorded(t *testing.T) {
	f := newFixture(t)
	entries := make([]models.AuditEntry, 5001)
	for i := range entries {
		entries[i] = models.AuditEntry{TeamID: 1, Action: "table.update"}
	}
	f.create(t, entries)
	seen := map[int64]int{}
	require.NoError(t, f.Export(t.Context(), f.owner, audit.Request{Team: "shop", Action: "table"}, func(entries []audit.Entry) error {
		for _, entry := range entries {
			seen[entry.ID]++
		}
		return nil
	}))
	assert.Len(t, seen, 5001)
	assert.Equal(t, 1, seen[2], "the last of the first step")

	page, err := f.Search(t.Context(), f.owner, audit.Request{Team: "shop", Action: "audit.export", Actor: "owner@example.com"})
	require.NoError(t, err)
	require.Len(t, page.Entries, 1)
	assert.Equal(t, `action "table"`, page.Entries[0].Detail)

	require.NoError(t, f.Prune(t.Context(), time.Now().AddDate(0, 0, 31)))
	assert.Empty(t, f.ids(t, f.admin, audit.Request{}), "pruning goes on past its first step")
}

func TestOldEntriesArePruned(t *testing.T) {
	f := newFixture(t).fill(t)
	require.NoError(t, audit.New(audit.Config{Meta: f.meta}).Prune(t.Context(), at(1000, 0)), "0 days keeps them for ever")
	require.NoError(t, f.Prune(t.Context(), at(33, 0)))
	assert.Equal(t, []int64{5, 4, 3}, f.ids(t, f.admin, audit.Request{}))
	assert.Equal(t, []int64{3}, f.ids(t, f.admin, audit.Request{Text: "checkout"}))
}
