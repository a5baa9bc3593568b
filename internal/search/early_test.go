package search

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/record"
)

// slowSearch stands for the engine, and tells what was asked of it.
type slowSearch struct {
	takes, rowsTake       time.Duration
	rows                  int
	runs, looks, canceled int
}

func pass(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}

func (s *slowSearch) whole(ctx context.Context) (Result, error) {
	s.runs++
	if err := pass(ctx, s.takes); err != nil {
		s.canceled++
		return Result{}, err
	}
	return Result{Total: new(uint64(7))}, nil
}

func (s *slowSearch) first(ctx context.Context) (Early, error) {
	s.looks++
	return Early{Result: Result{Rows: make([]record.Row, s.rows)}}, pass(ctx, s.rowsTake)
}

func TestRowsComeFirstOnlyWhereThatIsSooner(t *testing.T) {
	const ms = time.Millisecond
	for name, tc := range map[string]struct {
		search   slowSearch
		answered time.Duration
		looks    int
		early    bool
	}{
		"short":              {slowSearch{takes: 90 * ms, rows: 1}, 90 * ms, 0, false},
		"long":               {slowSearch{takes: time.Minute, rowsTake: 40 * ms, rows: 1}, 140 * ms, 1, true},
		"overtakes its rows": {slowSearch{takes: 120 * ms, rowsTake: 40 * ms, rows: 1}, 120 * ms, 1, false},
		"no new rows":        {slowSearch{takes: time.Second, rowsTake: 40 * ms}, time.Second, 1, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			var c counts
			s, started := &tc.search, time.Now()
			request, end := context.WithCancel(t.Context())
			early, err := c.begin(request, []any{"me"}, s.whole, s.first)
			end()
			require.NoError(t, err, name)
			assert.Equal(t, tc.answered, time.Since(started), name)
			require.Equal(t, tc.early, early.Ticket != "", name)
			if tc.early {
				early.Result, err = c.finish(t.Context(), []any{"me"}, early.Ticket, s.whole)
				require.NoError(t, err, name)
			}
			assert.EqualValues(t, 7, *early.Total, name)
			assert.Equal(t, s.takes, time.Since(started), name)
			assert.Equal(t, []int{1, tc.looks}, []int{s.runs, s.looks}, name)
		})
	}
}

func TestACountIsOnlyForItsAskerAndEndsWithoutThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c counts
		s, errAnew := &slowSearch{takes: time.Minute, rows: 1}, errors.New("anew")
		anew := func(context.Context) (Result, error) { return Result{}, errAnew }
		begin := func() string {
			early, err := c.begin(t.Context(), []any{"me"}, s.whole, s.first)
			require.NoError(t, err)
			return early.Ticket
		}

		ticket := begin()
		_, err := c.finish(t.Context(), []any{"another"}, ticket, anew)
		require.ErrorIs(t, err, errAnew)
		time.Sleep(claimTime)
		synctest.Wait()
		assert.Equal(t, 1, s.canceled, "nobody came for it")
		_, err = c.finish(t.Context(), []any{"me"}, ticket, anew)
		require.ErrorIs(t, err, errAnew)

		leaving, cancel := context.WithTimeout(t.Context(), 2*claimTime)
		defer cancel()
		_, err = c.finish(leaving, []any{"me"}, begin(), anew)
		require.ErrorIs(t, err, context.Canceled)
		assert.Equal(t, 2, s.canceled, "its page was left")
	})
}
