package decode_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/record"
)

func TestLoggersNeedNoSettings(t *testing.T) {
	var slogLine bytes.Buffer
	entry := slog.NewRecord(time.Date(2027, 1, 4, 11, 0, 0, 123456789, time.FixedZone("", 3600)), slog.LevelWarn, "disk low", 0)
	require.NoError(t, slog.NewJSONHandler(&slogLine, nil).Handle(t.Context(), entry))

	for _, tc := range []struct{ logger, line, fraction, level, message string }{
		{"slog", slogLine.String(), ".123456789", "warn", "disk low"},
		{"zap", `{"level":"warn","ts":1799056800.803051,"caller":"shop/main.go:4","msg":"disk low","free":3}`, ".803051", "warn", "disk low"},
		{"logrus", `{"free":3,"level":"warning","msg":"disk low","time":"2027-01-04T10:00:00Z"}`, "", "warn", "disk low"},
		{"pino", `{"level":40,"time":1799056800416,"pid":5809,"hostname":"web-1","free":3,"msg":"disk low"}`, ".416", "warn", "disk low"},
		{"structlog", `{"free": 3, "event": "disk low", "level": "warning", "timestamp": 1799056800.25}`, ".25", "warn", "disk low"},
		{"structlog, ISO", `{"event": "disk low", "level": "critical", "timestamp": "2027-01-04T10:00:00.123456Z"}`, ".123456", "fatal", "disk low"},
		{"python-json-logger", `{"asctime": "2027-01-04 10:00:00,123", "levelname": "WARNING", "name": "shop", "message": "disk low"}`,
			".123", "warn", "disk low"},
		{"Logback", `{"@timestamp":"2027-01-04T11:00:00.123+01:00","@version":"1","message":"disk low","logger_name":"shop.Disk",` +
			`"thread_name":"main","level":"ERROR","level_value":40000}`, ".123", "error", "disk low"},
		{"Serilog", `{"@t":"2027-01-04T10:00:00.1234567Z","@mt":"{Free} GB free","Free":3}`, ".1234567", "info", "{Free} GB free"},
		{"Serilog, rendered", `{"@t":"2027-01-04T10:00:00.0000000Z","@m":"3 GB free","@i":"7a8b9c0d","@l":"Verbose"}`, "", "trace", "3 GB free"},
		{"Serilog, properties like core keys", `{"@t":"2027-01-04T10:00:00.0000000Z","@mt":"Job {Priority}: {Message}","Priority":1,` +
			`"Message":"done","Timestamp":"2020-01-01T00:00:00Z"}`, "", "info", "Job {Priority}: {Message}"},
		{"Caddy", `{"level":"error","ts":1799056800.5241024,"logger":"http.log.access","msg":"handled request","request":{"host":"shop.example",` +
			`"headers":{"Accept":["*/*"]}},"duration":0.0009,"status":502}`, ".5241024", "error", "handled request"},
		{"journalctl", `{"__REALTIME_TIMESTAMP":"1799056800416409","__MONOTONIC_TIMESTAMP":"21415215982","PRIORITY":"4",` +
			`"SYSLOG_IDENTIFIER":"smartd","_HOSTNAME":"web-1","MESSAGE":"disk low"}`, ".416409", "warn", "disk low"},
		{"journalctl, bytes", `{ "__REALTIME_TIMESTAMP" : "1799056800000000", "PRIORITY" : "6", "MESSAGE" : [ 27, 91, 49, 109, 111, 107, 255 ] }`,
			"", "info", "ok�"},
		{"Docker", `{"log":"disk low\n","stream":"stdout","time":"2027-01-04T10:00:00.26009921Z"}`, ".26009921", "", "disk low"},
		{"slog in Docker", `{"log":` + quote(slogLine.String()) + `,"stream":"stdout","time":"2027-01-04T10:00:01Z"}`, ".123456789", "warn", "disk low"},
	} {
		t.Run(tc.logger, func(t *testing.T) {
			var got []string
			warnings, err := decode.Read(strings.NewReader(tc.line), decode.Options{Now: now()}, func(line *decode.Line) error {
				row := record.Row{Record: line.Record}
				got = append(got, row.When().Format(time.RFC3339Nano), strings.Clone(row.Level), strings.Clone(row.Message))
				return nil
			})
			require.NoError(t, err)
			assert.Empty(t, warnings)
			assert.Equal(t, []string{"2027-01-04T10:00:00" + tc.fraction + "Z", tc.level, tc.message}, got)
		})
	}
}
