package sample

import (
	"fmt"
	"time"
)

const (
	releasedAt   = 35 * time.Minute
	rolledBackAt = 43 * time.Minute

	goodVersion, badVersion = "2.13.4", "2.14.0"
	goodPool, badPool       = 50, 5
)

const poolTrace = `java.sql.SQLTransientConnectionException: ledger pool: no connection available, timeout after 3000 ms
	at shop.db.Pool.acquire(Pool.java:142)
	at shop.payments.Ledger.reserve(Ledger.java:58)
	at shop.payments.ChargeService.charge(ChargeService.java:91)
	at shop.payments.http.ChargeHandler.handle(ChargeHandler.java:37)
	at java.base/java.lang.Thread.run(Thread.java:1583)`

const orderTrace = `Traceback (most recent call last):
  File "/app/checkout/orders.py", line 74, in place_order
    receipt = payments.charge(order.id, order.total)
  File "/app/checkout/clients/payments.py", line 29, in charge
    raise UpstreamError(response.status, response.reason)
checkout.errors.UpstreamError: 503 Service Unavailable`

func duringIncident(at time.Duration) bool {
	return at > releasedAt+20*time.Second && at < rolledBackAt
}

func paymentsVersion(at time.Duration) string {
	if at >= releasedAt && at < rolledBackAt {
		return badVersion
	}
	return goodVersion
}

func (v *visit) failCharge(order string, charge fields) {
	v.after(20, "payments", "warn", fmt.Sprintf("waiting for a database connection: %d of %d in use", badPool, badPool),
		fields{"pool": fields{"size": badPool, "waiting": 8 + v.random.IntN(40)}, "version": badVersion})
	v.now += 3 * time.Second
	charge["stack_trace"] = poolTrace
	v.after(2, "payments", "error", "charge failed: timeout waiting for a database connection", charge)
	v.after(5, "checkout", "error", "order "+order+" failed: payments answered 503", fields{"order_id": order, "exception": orderTrace})
}

func (s *shop) releases() {
	s.release(releasedAt, "rolling out", badVersion, badPool)
	s.log(releasedAt+5*time.Minute, "payments", "fatal", "health check failed 3 times in a row, exiting",
		fields{"host": "payments-2", "version": badVersion})
	s.release(rolledBackAt, "rolling back to", goodVersion, goodPool)
}

func (s *shop) release(at time.Duration, verb, version string, pool int) {
	s.log(at-8*time.Second, "deployer", "info", fmt.Sprintf("%s payments %s", verb, version), fields{"host": "deployer-1", "version": version})
	for host := 1; host <= 3; host++ {
		s.log(at-s.about(2000), "payments", "info", fmt.Sprintf("payments %s started with a database pool of %d", version, pool),
			fields{"host": fmt.Sprintf("payments-%d", host), "version": version, "pool": fields{"size": pool}})
	}
}

// chores is the background noise, with one error that has nothing to do with the incident.
func (s *shop) chores() {
	for at := 30 * time.Second; at < span; at += time.Minute {
		s.log(at, "catalog", "debug", fmt.Sprintf("refreshed stock levels of %d products", 20+s.random.IntN(300)), fields{"job": "stock-sync"})
		if s.chance(0.15) {
			s.log(at+time.Second, "mailer", "error", "could not deliver a newsletter, will retry",
				fields{"job": "newsletter", "error": "dial tcp 198.51.100.25:587: connection refused"})
		}
	}
}
