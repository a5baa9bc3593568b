package shippers_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploggrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlplog/otlploghttp"
	"go.opentelemetry.io/otel/log"
	sdk "go.opentelemetry.io/otel/sdk/log"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/trace"
)

const retryPause = 100 * time.Millisecond

func TestOpenTelemetryOverHTTP(t *testing.T) {
	s := newSite(t)
	exporter, err := otlploghttp.New(t.Context(),
		otlploghttp.WithEndpointURL(s.URL+"/otlp/v1/logs"), otlploghttp.WithHeaders(map[string]string{"Authorization": "Bearer " + s.token}),
		otlploghttp.WithCompression(otlploghttp.GzipCompression), otlploghttp.WithTimeout(patience),
		otlploghttp.WithRetry(otlploghttp.RetryConfig{Enabled: true, InitialInterval: retryPause, MaxInterval: retryPause, MaxElapsedTime: patience}))
	require.NoError(t, err)
	s.export(exporter)
}

func TestOpenTelemetryOverGRPC(t *testing.T) {
	s := newSite(t)
	exporter, err := otlploggrpc.New(t.Context(),
		otlploggrpc.WithEndpointURL(s.URL), otlploggrpc.WithHeaders(map[string]string{"authorization": "Bearer " + s.token}),
		otlploggrpc.WithCompressor("gzip"), otlploggrpc.WithTimeout(patience),
		otlploggrpc.WithRetry(otlploggrpc.RetryConfig{Enabled: true, InitialInterval: retryPause, MaxInterval: retryPause, MaxElapsedTime: patience}))
	require.NoError(t, err)
	s.export(exporter)
}

func (s *site) export(exporter sdk.Exporter) {
	s.refuseAtFirst()
	provider := sdk.NewLoggerProvider(
		sdk.WithResource(resource.NewSchemaless(attribute.String("service.name", "shop"), attribute.String("host.name", "web-1"))),
		sdk.WithProcessor(sdk.NewBatchProcessor(exporter, sdk.WithExportMaxBatchSize(200), sdk.WithExportTimeout(patience))))
	logger := provider.Logger("cart", log.WithInstrumentationVersion("1.2"))
	ctx := trace.ContextWithSpanContext(context.Background(), trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{0xab}, SpanID: trace.SpanID{0xcd}}))
	for n := range s.lines {
		var line log.Record
		line.SetTimestamp(s.timeOf(n))
		line.SetSeverity(log.SeverityWarn)
		line.SetBody(attribute.StringValue(fmt.Sprintf(text, n)))
		line.AddAttributes(attribute.Map("order", attribute.Int("id", n), attribute.Float64("total", 9.5)), attribute.Bool("paid", true), attribute.StringSlice("tags", []string{"a"}))
		logger.Emit(ctx, line)
	}
	require.NoError(s.t, provider.Shutdown(ctx))
	s.wantLines(func(n int) map[string]any {
		return map[string]any{
			"domain": "shop", "service.name": "shop", "host.name": "web-1", "scope.name": "cart", "scope.version": "1.2",
			"trace_id": "ab" + strings.Repeat("0", 30), "span_id": "cd" + strings.Repeat("0", 14),
			"order.id": n, "order.total": 9.5, "paid": true, "tags": []string{"a"},
		}
	})
}
