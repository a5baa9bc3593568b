package sample

import (
	"fmt"
	"net/http"
	"time"
)

// visit is one request on its way through the services. All its lines share its trace id.
type visit struct {
	*shop
	start, now time.Duration
	traceID    string
	userID     int
}

func (s *shop) traffic() {
	for at := time.Second; at < span-15*time.Second; at += s.about(1800) {
		s.visit(at).serve()
		if duringIncident(at) && s.chance(0.5) { // shoppers try again
			s.visit(at + s.about(400)).checkout()
		}
	}
}

func (s *shop) visit(at time.Duration) *visit {
	return &visit{shop: s, start: at, now: at, traceID: fmt.Sprintf("%016x", s.random.Uint64()), userID: 1000 + s.random.IntN(400)}
}

// after logs a line about usual milliseconds after the visit's last one.
func (v *visit) after(usual float64, service, level, message string, f fields) {
	v.now += v.about(usual)
	f["trace_id"] = v.traceID
	v.log(v.now, service, level, message, f)
}

func (v *visit) answer(method, path string, status int) {
	level := "info"
	if status >= http.StatusInternalServerError {
		level = "error"
	}
	v.after(4, "gateway", level, fmt.Sprintf("%s %s %d", method, path, status), fields{
		"http":        fields{"method": method, "path": path, "status": status},
		"duration_ms": (v.now - v.start).Milliseconds() + 2,
		"user_id":     v.userID,
		"client_ip":   fmt.Sprintf("203.0.113.%d", v.userID%250+1),
	})
}

func (v *visit) serve() {
	switch n := v.random.IntN(100); {
	case n < 45:
		v.product()
	case n < 68:
		v.search()
	case n < 78:
		v.signIn()
	default:
		v.checkout()
	}
}

func (v *visit) product() {
	sku := fmt.Sprintf("SKU-%d", 4000+v.random.IntN(60))
	status := http.StatusOK
	switch {
	case v.chance(0.03):
		status = http.StatusNotFound
		v.after(12, "catalog", "warn", "no product with id "+sku, fields{"sku": sku})
	case v.chance(0.3):
		v.after(25, "catalog", "debug", "cache miss, loading "+sku+" from the database", fields{"sku": sku, "cached": false})
	}
	v.answer(http.MethodGet, "/api/products/"+sku, status)
}

func (v *visit) search() {
	words := v.oneOf("rain jacket", "trail shoes", "wool socks", "head torch", "camping stove", "water filter", "two-person tent")
	level, usual, verb := "info", 45.0, "search"
	if v.chance(0.04) {
		level, usual, verb = "warn", 1400, "slow search"
	}
	hits := v.random.IntN(140)
	v.after(usual, "catalog", level, fmt.Sprintf("%s for %q found %d products", verb, words, hits), fields{"query": words, "hits": hits})
	v.answer(http.MethodGet, "/api/search", http.StatusOK)
}

func (v *visit) signIn() {
	if v.chance(0.12) {
		v.after(90, "auth", "warn", "sign-in refused: wrong password", fields{"user_id": v.userID})
		v.answer(http.MethodPost, "/api/sessions", http.StatusUnauthorized)
		return
	}
	v.after(90, "auth", "info", "user signed in", fields{"user_id": v.userID, "method": v.oneOf("password", "password", "passkey")})
	v.answer(http.MethodPost, "/api/sessions", http.StatusCreated)
}

func (v *visit) checkout() {
	order := fmt.Sprintf("ord_%06d", v.random.IntN(1_000_000))
	amount := float64(900+v.random.IntN(24000)) / 100
	v.after(15, "checkout", "info", "placing order "+order, fields{"order_id": order, "user_id": v.userID, "items": 1 + v.random.IntN(5)})
	charge := fields{"order_id": order, "amount": amount, "currency": "EUR", "version": paymentsVersion(v.now)}
	status := http.StatusCreated
	switch {
	case duringIncident(v.now) && v.chance(0.8):
		status = http.StatusBadGateway
		v.failCharge(order, charge)
	case v.chance(0.05):
		status = http.StatusPaymentRequired
		v.after(300, "payments", "warn", "card declined: "+v.oneOf("insufficient funds", "expired card"), charge)
	default:
		v.after(260, "payments", "info", fmt.Sprintf("charged %.2f EUR for %s", amount, order), charge)
		v.log(v.now+v.about(900), "mailer", "info", "sent the confirmation of "+order, fields{"order_id": order, "trace_id": v.traceID})
	}
	v.answer(http.MethodPost, "/api/orders", status)
}
