package bench

import (
	"fmt"
	"strings"
)

// alertRule is the body of one of many different rules for the services shape: words, levels and
// comparisons in turn. A fifth have groups, and about one in fifty has a threshold low enough to fire.
func alertRule(number int) map[string]any {
	nouns := strings.Fields("order ticket room seat invoice voucher itinerary passenger fare quote session profile basket supplier ledger coupon route policy receipt segment")
	verbs := strings.Fields("loaded saved validated refreshed queued merged priced reserved released published indexed archived confirmed matched synced timeout deadlock")
	domains := strings.Fields("gateway search hotel flight booking payment account pricing inventory review notify coupon rail visa loyalty refund risk geo media")
	n := number / 3
	rule := map[string]any{"name": fmt.Sprint("rule ", number), "threshold": 1e9}
	switch number % 3 {
	case 0:
		rule["query"] = nouns[n%len(nouns)] + " " + verbs[n%len(verbs)]
	case 1:
		levels := []string{"level=error", "level>=warn", "level=warn", "level=debug", "level>=error", "level=info", "level=fatal"}
		rule["query"] = fmt.Sprintf("%s domain=%s -host=%[2]s-0%d", levels[n%len(levels)], domains[n%len(domains)], n%8)
	default:
		rule["query"] = []string{fmt.Sprint("duration_ms>", 100+n), fmt.Sprint("bytes>", 150*n), fmt.Sprint("status>=400 duration_ms>", n)}[n%3]
		rule["metric"] = []string{"count", "count", "avg(duration_ms)", "p99(duration_ms)"}[n%4]
	}
	if number%5 == 0 {
		rule["by"] = [][]string{{"host"}, {"domain"}, {"status"}, {"domain", "level"}}[number/5%4]
	}
	if number%49 == 0 {
		rule["threshold"] = 10
	}
	return rule
}
