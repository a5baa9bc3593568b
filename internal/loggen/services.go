package loggen

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
)

const templatesPerService = 40

// Services writes the structured logs of a travel site, about 360 bytes a line. Services
// and message templates follow Zipf distributions. Consecutive lines share a trace ID,
// custom fields differ by service, and one service has a burst of errors about two thirds
// of the way through.
func Services(w io.Writer, o Options) error {
	g := newServiceLogs(o.Seed)
	var trace, user string
	return o.write(w, func(w io.Writer, timestamp string, progress float64) error {
		if trace == "" || g.IntN(8) == 0 {
			trace, user = fmt.Sprintf("%016x%016x", g.Uint64(), g.Uint64()), g.value("user")
		}
		service, errorRate := int(g.service.Uint64()), 0.01
		name := g.services[service]
		if name == "payment" && progress > 0.66 && progress < 0.68 {
			errorRate = 0.6
		}
		level, message, fields := g.event(service, errorRate)
		_, err := fmt.Fprintf(w, `{"timestamp":"%s","level":%q,"service":%q,"host":"%s-%02d","message":"%s","trace_id":%q,"user_id":%q,"duration_ms":%g,%s}`+"\n",
			timestamp, level, name, name, g.IntN(8), message, trace, user, g.latency(), fields)
		return err
	})
}

type serviceLogs struct {
	dice
	services, nouns, verbs, faults, tails, agents, methods []string

	service, template, user *rand.Zipf
	templates               [][]string
}

func newServiceLogs(seed uint64) *serviceLogs {
	g := &serviceLogs{
		dice: newDice(seed),
		services: strings.Fields(`gateway search hotel flight booking payment account pricing
		inventory review notify coupon rail visa loyalty refund risk geo media export`),
		nouns: strings.Fields(`order ticket room seat invoice voucher itinerary passenger fare quote
		session profile basket supplier ledger coupon route policy receipt segment`),
		verbs: strings.Fields(`loaded saved validated refreshed queued merged priced reserved released
		published indexed archived confirmed matched synced`),
		faults: []string{
			"connection refused by {ip}:5432", "read timeout after {ms}ms calling {noun}-service",
			"deadlock detected while updating {noun} {id}", "upstream returned 503 for {path}",
			"context deadline exceeded for {noun} {id}", "支付网关连接超时 {noun} {id}",
		},
		tails: []string{
			"in {ms}ms", "for user {user}", "from {ip}", "with key {hex}", "after {small} attempts",
			"via {path}", "cache=miss size={id}", "status=OK region=eu-{small}",
		},
		agents: []string{
			"Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148",
			"Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/131.0.0.0 Safari/537.36",
			"okhttp/4.12.0", "Go-http-client/2.0", "curl/8.5.0",
		},
		methods: []string{"GET", "GET", "GET", "GET", "POST", "POST", "PUT", "DELETE"},
	}
	g.service = g.zipf(1.2, 2, len(g.services))
	g.template = g.zipf(1.3, 2, templatesPerService)
	g.user = g.zipf(1.05, 200, 1_000_000)
	for range g.services {
		var own []string
		for range templatesPerService {
			own = append(own, fmt.Sprintf("%s {id} %s %s %s", g.pick(g.nouns), g.pick(g.verbs), g.pick(g.tails), g.pick(g.tails)))
		}
		g.templates = append(g.templates, own)
	}
	return g
}

func (g *serviceLogs) value(kind string) string {
	switch kind {
	case "id":
		return strconv.Itoa(10_000_000 + g.IntN(90_000_000))
	case "ms":
		return strconv.Itoa(int(g.latency()))
	case "small":
		return strconv.Itoa(1 + g.IntN(5))
	case "user":
		return "u" + strconv.FormatUint(g.user.Uint64(), 10)
	case "ip":
		return fmt.Sprintf("198.51.%d.%d", g.IntN(64), g.IntN(256))
	case "hex":
		return fmt.Sprintf("%012x", g.Uint64()>>16)
	case "path":
		return "/api/v2/" + g.pick(g.nouns) + "s/" + strconv.Itoa(g.IntN(5000))
	}
	return g.pick(g.nouns)
}

// event returns the level, the message and the custom fields of one line.
func (g *serviceLogs) event(service int, errorRate float64) (level, message, fields string) {
	failed := g.Float64() < errorRate
	if g.services[service] == "gateway" {
		level, status := "info", []int{200, 200, 200, 200, 200, 200, 204, 302, 304, 404}[g.IntN(10)]
		if failed {
			level, status = "error", 500+g.IntN(5)
		}
		method, path := g.pick(g.methods), g.value("path")
		return level, fmt.Sprintf("%s %s HTTP/1.1 %d", method, path, status), fmt.Sprintf(
			`"method":%q,"path":%q,"status":%d,"bytes":%d,"client_ip":%q,"user_agent":%q`,
			method, path, status, g.IntN(60_000), g.value("ip"), g.pick(g.agents))
	}
	name := g.services[service]
	fields = fmt.Sprintf(`"logger":"com.example.%s.%sHandler","thread":"worker-%d","%s":{"shard":%d,"cached":%t}`,
		name, g.pick(g.nouns), g.IntN(32), name, g.IntN(16), g.IntN(4) > 0)
	if failed {
		message = fill(g.pick(g.faults), g.value)
		for range 2 + g.IntN(6) {
			message += fmt.Sprintf(`\n\tat com.example.%s.%sStore.%s(Store.java:%d)`, name, g.pick(g.nouns), g.pick(g.verbs), g.IntN(400))
		}
		return "error", message, fields
	}
	level = []string{"info", "info", "info", "info", "info", "info", "info", "debug", "debug", "warn"}[g.IntN(10)]
	return level, fill(g.templates[service][g.template.Uint64()], g.value), fields
}
