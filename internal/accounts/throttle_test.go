package accounts

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
)

func TestOneAddressCannotTryEveryAccount(t *testing.T) {
	throttle, now := newThrottle(), time.Unix(1e9, 0)
	for i := range addressTries {
		try := newAttempt(fmt.Sprint(i, "@example.com"), "192.0.2.1")
		require.NoError(t, throttle.check(try, now))
		throttle.failed(try, now)
		throttle.succeeded(newAttempt("own@example.com", "192.0.2.1"))
	}
	next := newAttempt("next@example.com", "192.0.2.1")
	err := throttle.check(next, now.Add(500*time.Millisecond))
	require.True(t, fault.Is(err, fault.Limited))
	assert.Equal(t, addressInterval, fault.From(err).RetryAfter, "rounded up, so that waiting is enough")
	require.NoError(t, throttle.check(next, now.Add(addressInterval)))
	require.NoError(t, throttle.check(newAttempt("next@example.com", "192.0.2.2"), now))
}

func TestAddressesOfOneClientCountTogether(t *testing.T) {
	assert.Equal(t, networkOf("2001:db8:0:1::1"), networkOf("2001:db8:0:1:ffff::2"))
	assert.Equal(t, networkOf("192.0.2.1"), networkOf("::ffff:192.0.2.1"))
	assert.NotEqual(t, networkOf("2001:db8:0:1::1"), networkOf("2001:db8:0:2::1"))
	assert.NotEqual(t, networkOf("::ffff:192.0.2.1"), networkOf("::ffff:192.0.2.2"))
}

func TestThrottleRemembersABoundedNumberOfClients(t *testing.T) {
	throttle, now := newThrottle(), time.Unix(1e9, 0)
	for i := range 2 * maxAllowances {
		throttle.failed(newAttempt("user@example.com", fmt.Sprintf("2001:db8:%x::1", i)), now)
	}
	for _, a := range []allowances{throttle.byAccount, throttle.byAddress} {
		assert.LessOrEqual(t, a.limiters.Len(), maxAllowances)
	}
}

func TestHashingWaitsForASlotAndThenSaysBusy(t *testing.T) {
	h := newHasher()
	require.True(t, h.slots.TryAcquire(concurrentHashes))
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	assert.True(t, fault.Is(h.inTurn(ctx, func() error { return nil }), fault.Busy))
}
