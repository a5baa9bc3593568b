package accounts

import (
	"crypto/sha256"
	"math"
	"net/netip"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/logbay/logbay/internal/fault"
)

// An address may try so many wrong passwords at once, and then one more at each interval.
const (
	accountTries, accountInterval = 10, time.Minute // on one account
	addressTries, addressInterval = 100, 6 * time.Second

	maxAllowances = 20_000
)

// throttle slows the guessing of passwords. Every count belongs to a client address,
// so a stranger elsewhere cannot lock a user out.
type throttle struct {
	byAccount, byAddress allowances
}

func newThrottle() *throttle {
	return &throttle{
		byAccount: newAllowances(accountTries, accountInterval),
		byAddress: newAllowances(addressTries, addressInterval),
	}
}

// attempt names the two allowances that a sign-in draws on. They are hashes so that their size is fixed.
type attempt struct {
	account, address allowanceKey
}

type allowanceKey = [sha256.Size]byte

func newAttempt(email, address string) attempt {
	network := networkOf(address)
	return attempt{account: sha256.Sum256([]byte(network + " " + email)), address: sha256.Sum256([]byte(network))}
}

// networkOf gives one name to all the addresses that one client can pick from: in IPv6, a whole /64.
func networkOf(address string) string {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return address
	}
	if ip = ip.Unmap(); ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(ip, 64).Masked().String()
}

func (t *throttle) check(a attempt, now time.Time) error {
	wait := max(t.byAccount.wait(a.account, now), t.byAddress.wait(a.address, now))
	if wait == 0 {
		return nil
	}
	err := fault.New(fault.Limited, "Too many wrong passwords from your address. Try again in %s.", wait)
	err.RetryAfter = wait
	return err
}

func (t *throttle) failed(a attempt, now time.Time) {
	t.byAccount.spend(a.account, now)
	t.byAddress.spend(a.address, now)
}

// succeeded leaves the address's count alone, or a guesser could clear it with an account of their own.
func (t *throttle) succeeded(a attempt) {
	t.byAccount.limiters.Remove(a.account)
}

// allowances is a bounded set of token buckets.
type allowances struct {
	tries    int
	interval time.Duration
	limiters *lru.Cache[allowanceKey, *rate.Limiter]
}

func newAllowances(tries int, interval time.Duration) allowances {
	limiters, _ := lru.New[allowanceKey, *rate.Limiter](maxAllowances) // only a size under 1 fails
	return allowances{tries, interval, limiters}
}

// wait is how long key has to wait for its next try, in whole seconds.
func (a allowances) wait(key allowanceKey, now time.Time) time.Duration {
	limiter, ok := a.limiters.Get(key)
	if !ok {
		return 0
	}
	missing := max(0, 1-limiter.TokensAt(now))
	exact := time.Duration(missing * float64(a.interval)).Round(time.Millisecond)
	return time.Duration(math.Ceil(exact.Seconds())) * time.Second
}

func (a allowances) spend(key allowanceKey, now time.Time) {
	limiter := rate.NewLimiter(rate.Every(a.interval), a.tries)
	if known, ok, _ := a.limiters.PeekOrAdd(key, limiter); ok {
		limiter = known
	}
	limiter.ReserveN(now, 1)
}
