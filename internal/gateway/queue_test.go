package gateway

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

// twoCores is a queue with eight places.
type twoCores struct {
	*queue
	t *testing.T
}

func onTwoCores(t *testing.T, test func(twoCores)) {
	synctest.Test(t, func(t *testing.T) { test(twoCores{newQueue(2), t}) })
}

func queryOf(user int64, origin Origin, kind string, concurrent ...bound) *Query {
	return &Query{ask: Ask{Who: access.User(user), Kind: kind}, origin: origin, bounds: bounds{concurrent: concurrent}}
}

func (c twoCores) send(n int, user int64, origin Origin, kind string, concurrent ...bound) (turns []*turn) {
	for range n {
		turn, err := c.join(queryOf(user, origin, kind, concurrent...))
		require.NoError(c.t, err)
		turns = append(turns, turn)
	}
	return turns
}

func given(turns ...*turn) (n int) {
	for _, turn := range turns {
		select {
		case <-turn.given:
			n++
		default:
		}
	}
	return n
}

func (c twoCores) fill() (turns []*turn) {
	for user := range int64(8) {
		turns = append(turns, c.send(1, 100+user, Person, "search")...)
	}
	return turns
}

func TestNoOneUserFillsTheQueue(t *testing.T) {
	onTwoCores(t, func(c twoCores) {
		assert.Equal(c.t, 6, given(c.send(maxWaiting+6, 1, Person, "search")...))
		assert.Zero(c.t, given(c.send(5, 1, Dashboard, "series")...), "another origin gives no further places")
		_, err := c.join(queryOf(1, Person, "search"))
		assert.True(c.t, fault.Is(err, fault.Limited), err)
		assert.Equal(c.t, 2, given(c.send(2, 2, Person, "search")...))
	})
}

func TestAlertsAndPeopleComeFirst(t *testing.T) {
	onTwoCores(t, func(c twoCores) {
		running := c.fill()
		warming, export, board := c.send(1, 1, Warming, "series"), c.send(1, 2, Export, "export"), c.send(1, 3, Dashboard, "series")
		person := c.send(1, 4, Person, "search")
		assert.Equal(c.t, 1, given(c.send(1, 0, Alert, "measure")...))
		c.leave(running[0])
		assert.Equal(c.t, 1, given(person...))
		c.leave(running[1])
		c.leave(running[2])
		assert.Equal(c.t, 2, given(export[0], board[0]))
		assert.Zero(c.t, given(warming...))

		time.Sleep(overdue)
		c.send(1, 5, Person, "search")
		c.leave(running[3])
		assert.Equal(c.t, 1, given(warming...), "it has waited long enough")
	})
}

func TestWhoeverHasHadLeastGoesNext(t *testing.T) {
	onTwoCores(t, func(c twoCores) {
		first := c.send(1, 1, Person, "search")
		time.Sleep(100 * time.Millisecond)
		c.leave(first[0])
		running := c.fill()
		again, newcomer := c.send(1, 1, Person, "search"), c.send(1, 2, Person, "search")
		c.leave(running[0])
		assert.Equal(c.t, []int{0, 1}, []int{given(again...), given(newcomer...)})
	})
}

func TestHeavySQLIsHeldBackOnlyWhileOthersSearch(t *testing.T) {
	onTwoCores(t, func(c twoCores) {
		loop := c.send(20, 1, Person, SQL)
		time.Sleep(2 * time.Second)
		c.leave(loop[0])
		require.Equal(c.t, 7, given(loop...))
		assert.Zero(c.t, loop[6].pace.threads)

		search := c.send(1, 2, Person, "search")[0]
		assert.Equal(c.t, leading, search.pace.priority)
		c.leave(search)
		for _, turn := range loop[1:7] {
			c.leave(turn)
		}
		require.Equal(c.t, 8, given(loop...))
		assert.Equal(c.t, pace{statements: 1, threads: 1, priority: yielding}, loop[7].pace)
		assert.Equal(c.t, 2, given(c.send(2, 1, Person, "search")...), "the same person's searches go on")

		time.Sleep(presence)
		c.leave(loop[7])
		assert.Equal(c.t, 12, given(loop...))
	})
}

func TestAConcurrencyLimitCountsQueriesAndIsNamed(t *testing.T) {
	onTwoCores(t, func(c twoCores) {
		limit := bound{1, holder{models.TableScope, 7}, "table web"}
		first := c.send(1, 1, Person, "search", limit)[0]
		second, err := c.await(context.Background(), first.query)
		require.NoError(c.t, err, "a query's statements run side by side")

		_, err = c.await(context.Background(), queryOf(2, Person, "search", limit))
		assert.Equal(c.t, OverConcurrency, outcomeOf(err))
		assert.Contains(c.t, fault.From(err).Message, "limit of 1 query at a time for table web")

		waiting := c.send(1, 2, Person, "search", limit)
		assert.Equal(c.t, 1, given(c.send(1, 2, Person, "search")...), "a query of another table overtakes it")
		c.leave(first)
		assert.Zero(c.t, given(waiting...))
		c.leave(second)
		assert.Equal(c.t, 1, given(waiting...))
	})
}

func TestOnlySeveralQueriesAtATimeAreRefusedForRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &Gateway{origin: Person, rates: newRates(), open: newOpenQueries(), backlog: newBacklog()}
		begin := func() *Query {
			q := g.Begin(t.Context(), Ask{Who: access.User(1), Kind: "search"})
			q.bounds.perSecond = []bound{{2, holder{models.UserScope, 1}, "your account"}}
			return q
		}
		start := time.Now()
		for range 22 {
			q := begin()
			require.NoError(t, q.pace())
			q.End(nil)
		}
		assert.Equal(t, 10*time.Second, time.Since(start))

		failures := make(chan error, 3)
		for _, q := range []*Query{begin(), begin(), begin()} {
			go func() { failures <- q.pace() }()
		}
		refused := <-failures
		assert.Contains(t, fault.From(refused).Message, "over 2 queries a second, the limit for your account")
		assert.Equal(t, 1500*time.Millisecond, fault.From(refused).RetryAfter)
		assert.NoError(t, <-failures)
		assert.NoError(t, <-failures)
	})
}
