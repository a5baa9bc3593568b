package ingest

import (
	"context"
	"slices"

	"github.com/logbay/logbay/models"
)

// Sequence is a source that numbers its own lines, such as a Kafka partition. A Request is then some stretch
// of it, with each line's Number rising, and stores only the lines that no earlier one has. The ledger holds
// what was stored, for however long, until catalog.ReleaseClaims says that it will not come again.
type Sequence struct {
	Key string
	// From is the number of the request's first line.
	From int64
	// Oldest and Newest span the times at which the source took these lines, in any unit. They
	// tell a sequence that has started again under the same Key, and so reuses its numbers.
	Oldest, Newest int64
}

// follow has u leave out the stored lines of a sequence. Call unlock once no chunk is being written.
func (s *Service) follow(ctx context.Context, sequence *Sequence, u *upload) (unlock func(), err error) {
	// No header can hold a NUL, so this is nobody's Idempotency-Key.
	if unlock, err = s.keys.lock(ctx, tableKey{u.table.ID, "\x00" + sequence.Key}); err != nil {
		return nil, err
	}
	earlier, err := s.cfg.Catalog.HeldClaims(ctx, u.table.ID, sequence.Key, sequence.From)
	if err != nil {
		unlock()
		return nil, err
	}
	u.repeat = newRepeat(sequence.Key, slices.DeleteFunc(earlier, func(claim models.Claim) bool { return claim.Digest < sequence.Oldest }))
	u.repeat.sequence, u.repeat.checks, u.repeat.totalRecorded = sequence, nil, true
	return unlock, nil
}
