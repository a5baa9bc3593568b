package cost

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
)

const (
	// A request that starts within a quota may pass it by a tenth, so that a shipper's batch is
	// stored whole or gets 429. Few shippers would send the rejected half of a batch again.
	graceDivisor = 10
	// longestWait lets senders notice soon that a quota has been raised.
	longestWait = time.Minute
	usedUp      = "has used up its daily quota of"
)

// Allowance is what one request may send to a table, and where it reports what it sent.
type Allowance struct {
	meter           *Meter
	tableID, teamID int64
	table           string
	team            quota
	domains         map[string]Bytes
}

// Allowance holds the quotas as they are now.
func (m *Meter) Allowance(ctx context.Context, grant access.Grant) (*Allowance, error) {
	all, err := m.quotas.Get(ctx, struct{}{})
	return &Allowance{
		meter: m, tableID: grant.TableID(), teamID: grant.TeamID(), table: grant.TableName(),
		team: all.ofTeam[grant.TeamID()], domains: all.ofDomains[grant.TableID()],
	}, err
}

// TeamRoom is how many more bytes the team may send. Begun says that this request has already had lines let in.
func (a *Allowance) TeamRoom(begun bool) int64 { return a.room(a.team, begun) }

// DomainRoom is TeamRoom for one domain.
func (a *Allowance) DomainRoom(domain string, begun bool) int64 {
	return a.room(a.ofDomain(domain), begun)
}

func (a *Allowance) ofDomain(domain string) quota {
	return quota{TableID: a.tableID, Table: a.table, Domain: domain, Bytes: a.domains[domain]}
}

func (a *Allowance) room(q quota, begun bool) int64 {
	if q.Bytes == 0 {
		return math.MaxInt64
	}
	left := int64(q.Bytes) - a.meter.used(q)
	if left <= 0 && !begun {
		return 0
	}
	return left + int64(q.Bytes)/graceDivisor
}

// TeamRefusal words why the team has no room.
func (a *Allowance) TeamRefusal() string { return refusal(a.team, "an administrator") }

// DomainRefusal words why a domain has none.
func (a *Allowance) DomainRefusal(domain string) string {
	return refusal(a.ofDomain(domain), "an owner")
}

func refusal(q quota, raiser string) string {
	return fmt.Sprintf("%s %s %s. That starts again at 00:00 UTC, and %s can raise it.", q.subject(), usedUp, q.Bytes, raiser)
}

// IsRefusal tells a client whether the reason for a 429 or a rejected line is a quota.
func IsRefusal(reason string) bool { return strings.Contains(reason, usedUp) }

// RetryAfter is how long a sender who was refused should wait.
func (a *Allowance) RetryAfter() time.Duration {
	now := a.meter.now()
	return min(startOf(dayOf(now)+1).Sub(now), longestWait)
}

// Count adds amounts by domain to the day's usage. Negative ones take back lines whose insert failed.
func (a *Allowance) Count(amounts map[string]Amount) { a.meter.count(a, amounts) }
