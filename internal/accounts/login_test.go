package accounts_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
)

func TestLoginTakesTheAddressInAnyCaseButThePasswordExactly(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.login(home, " ADMIN@example.COM ", password))
	wrong := f.login(home, adminEmail, strings.ToUpper(password))
	assertFault(t, wrong, fault.SignedOut, "")
	assert.Equal(t, wrong, f.login(home, adminEmail, ""))
	assert.Equal(t, wrong, f.login(home, adminEmail, strings.Repeat("x", 1<<20)))
	assert.Equal(t, wrong, f.login(home, "unknown@example.com", password))
	assert.Equal(t, wrong, f.login(home, "", ""))
	assert.Equal(t, wrong, f.login(home, "%\x00' OR 1=1 --", password))
}

func TestAllOfALongPasswordCountsInEitherSpellingOfAnAccent(t *testing.T) {
	f := newFixture(t)
	long := strings.Repeat("x", 100)
	_, err := f.CreateUser(t.Context(), f.admin, accounts.UserRequest{Email: "user@example.com", Password: long + "caf\u00e9"})
	require.NoError(t, err)
	require.NoError(t, f.login(home, "user@example.com", long+"cafe\u0301"))
	assertFault(t, f.login(home, "user@example.com", long+"cafe"), fault.SignedOut, "")
}

func TestGuessingIsThrottledWithoutLockingTheUserOut(t *testing.T) {
	f := newFixture(t)
	const elsewhere = "198.51.100.7"
	for _, email := range []string{adminEmail, "unknown@example.com"} {
		for range 10 {
			assertFault(t, f.login(elsewhere, email, "a guess"), fault.SignedOut, "")
		}
		err := f.login(elsewhere, strings.ToUpper(email), password)
		assertFault(t, err, fault.Limited, "")
		assert.Equal(t, time.Minute, fault.From(err).RetryAfter)
	}
	require.NoError(t, f.login(home, adminEmail, password))
	assertFault(t, f.login(elsewhere, adminEmail, password), fault.Limited, "")

	f.now = f.now.Add(time.Minute)
	require.NoError(t, f.login(elsewhere, adminEmail, password))
	assertFault(t, f.login(elsewhere, adminEmail, "a typing slip"), fault.SignedOut, "")
}

func TestGuessesSentTogetherAreThrottledToo(t *testing.T) {
	f := newFixture(t)
	outcomes := together(40, func(int) error { return f.login(home, adminEmail, "a guess") })
	assert.Contains(t, []int{10, 11}, outcomes[fault.SignedOut], "two are hashed at a time, so one may slip in")
	assert.Equal(t, 40, outcomes[fault.SignedOut]+outcomes[fault.Limited])
}

func TestRightPasswordsAreNeverCharged(t *testing.T) {
	f := newFixture(t)
	assert.Equal(t, map[fault.Code]int{"": 15}, together(15, func(int) error { return f.login(home, adminEmail, password) }))
}
