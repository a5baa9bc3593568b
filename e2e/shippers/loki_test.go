package shippers_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestPinoLoki(t *testing.T) {
	s := newSite(t)
	var entries []map[string]any
	for n := range s.lines {
		entries = append(entries, map[string]any{"time": s.timeOf(n).UnixMilli(), "msg": fmt.Sprintf(text, n), "order": map[string]any{"id": n}})
	}
	id, secret, _ := strings.Cut(s.token, ":")
	s.node("pino-loki", `
		import pino from "pino";
		import pinoLoki from "pino-loki";
		const stream = pinoLoki({ host: input.url, basicAuth: input.auth, labels: { app: "shop" } });
		const logger = pino({ base: { hostname: "web-1" }, timestamp: false }, stream);
		for (const entry of input.entries) logger.warn(entry);
		stream.end();`,
		map[string]any{"url": s.URL, "auth": map[string]string{"username": id, "password": secret}, "entries": entries})
	s.wantLines(func(n int) map[string]any {
		return map[string]any{"domain": "shop", "app": "shop", "hostname": "web-1", "order.id": n}
	})
}
