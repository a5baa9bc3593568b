package audit_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/audit"
)

// BenchmarkSearch reads the first page of a million entries, one a minute, by 5,000 people in 200 teams.
func BenchmarkSearch(b *testing.B) {
	f := newFixture(b)
	require.NoError(b, f.meta.Write(b.Context(), func(tx *gorm.DB) error {
		return tx.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
			INSERT INTO audit_entries (created_at, actor, address, team_id, action, target, detail)
			SELECT ? - (1000000 - i) * 60000, 'user' || (i * 7919 % 4999) || '@example.com', '10.0.' || (i % 251) || '.' || (i % 241), i % 199,
				CASE i % 4 WHEN 0 THEN 'user.login' WHEN 1 THEN 'table.export' WHEN 2 THEN 'table.update' ELSE 'token.create' END,
				'service-' || (i % 997), CASE i WHEN 5 THEN 'needle' ELSE 'retention from ' || (i % 90) || ' to ' || (i % 365) || ' days' END
			FROM n`, at(10, 0).UnixMilli()).Error
	}))
	for _, each := range []struct {
		name string
		req  audit.Request
	}{
		{"newest", audit.Request{}},
		{"team", audit.Request{Team: "shop"}},
		{"old day", audit.Request{From: "now-600d", To: "now-599d", Action: "table"}},
		{"actor and action", audit.Request{Actor: "user17@example.com", Action: "token.create"}},
		{"team and target", audit.Request{Team: "shop", Target: "service-5"}},
		{"rare word", audit.Request{Text: "needle"}},
		{"word in every entry", audit.Request{Text: "retention"}},
		{"common words that never meet", audit.Request{Text: "login export"}},
		{"punctuation alone", audit.Request{Text: "=>"}},
	} {
		b.Run(each.name, func(b *testing.B) {
			for b.Loop() {
				_, err := f.Search(b.Context(), f.admin, each.req)
				require.NoError(b, err)
				_, err = f.Overview(b.Context(), f.admin, each.req.Team)
				require.NoError(b, err)
			}
		})
	}
}
