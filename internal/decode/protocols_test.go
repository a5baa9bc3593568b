package decode_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

// tenOClock is 2027-01-04T10:00:00Z.
const tenOClock = 1799056800_000000000

type decoder = func(io.Reader, decode.Options, func(*decode.Line) error) ([]string, error)

func readWith(read decoder, body string) (lines []string, err error) {
	_, err = read(strings.NewReader(body), decode.Options{Now: now()}, func(line *decode.Line) error {
		lines = append(lines, describe(line))
		return nil
	})
	return lines, err
}

func mustRead(t *testing.T, read decoder, body string) []string {
	t.Helper()
	lines, err := readWith(read, body)
	require.NoError(t, err)
	return lines
}

// nested is a protobuf field that holds bytes.
func nested(number protowire.Number, parts ...string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), strings.Join(parts, "")))
}

func lokiEntry(line string, metadata ...string) string {
	entry := nested(1, string(protowire.AppendVarint([]byte{1 << 3}, tenOClock/1e9)), "\x10\x07") + nested(2, line)
	for i := 0; i < len(metadata); i += 2 {
		entry += nested(3, nested(1, metadata[i]), nested(2, metadata[i+1]))
	}
	return nested(2, entry)
}

func anyValue(value any) *common.AnyValue {
	out := &common.AnyValue{}
	switch value := value.(type) {
	case string:
		out.Value = &common.AnyValue_StringValue{StringValue: value}
	case int:
		out.Value = &common.AnyValue_IntValue{IntValue: int64(value)}
	case float64:
		out.Value = &common.AnyValue_DoubleValue{DoubleValue: value}
	case bool:
		out.Value = &common.AnyValue_BoolValue{BoolValue: value}
	case []byte:
		out.Value = &common.AnyValue_BytesValue{BytesValue: value}
	case []*common.KeyValue:
		out.Value = &common.AnyValue_KvlistValue{KvlistValue: &common.KeyValueList{Values: value}}
	case []any:
		array := &common.ArrayValue{}
		for _, item := range value {
			array.Values = append(array.Values, anyValue(item))
		}
		out.Value = &common.AnyValue_ArrayValue{ArrayValue: array}
	}
	return out
}

func pairs(namesAndValues ...any) (list []*common.KeyValue) {
	for i := 0; i < len(namesAndValues); i += 2 {
		list = append(list, &common.KeyValue{Key: namesAndValues[i].(string), Value: anyValue(namesAndValues[i+1])})
	}
	return list
}

// otlpBodies returns a request in protobuf and in JSON, as the protobuf library writes them.
func otlpBodies(tb testing.TB, group *logs.ResourceLogs) (binary, text string) {
	tb.Helper()
	request := &logs.LogsData{ResourceLogs: []*logs.ResourceLogs{group}}
	encoded, err := proto.Marshal(request)
	require.NoError(tb, err)
	return string(encoded), protojson.Format(request)
}

func TestOTLPReadsAlikeInProtobufAndJSON(t *testing.T) {
	var deep any = "bottom"
	for range 40 {
		deep = []any{deep}
	}
	for want, logRecord := range map[string]*logs.LogRecord{
		`1 ""`: {TraceId: make([]byte, 16)},
		`1 @2027-01-04T10:00:00.000000001Z level=warn "a \"b\"\né" trace_id="00ff0000000000000000000000000001" span_id="0102030405060708" event_name="paid"`: {
			TimeUnixNano: tenOClock + 1, ObservedTimeUnixNano: 5, SeverityNumber: 13, SeverityText: "Warning", Body: anyValue("a \"b\"\né"),
			TraceId: []byte{1: 255, 15: 1}, SpanId: []byte{1, 2, 3, 4, 5, 6, 7, 8}, EventName: "paid",
		},
		`1 @2027-01-04T10:00:00Z level=error ""`:                    {ObservedTimeUnixNano: tenOClock, SeverityText: "SEVERE"},
		`1 level=fatal "" severity_text="AUDIT" severity_number=24`: {SeverityNumber: 24, SeverityText: "AUDIT"},
		`1 "paid" user.id=7`:                                        {Body: anyValue(pairs("msg", "paid", "user", pairs("id", 7)))},
		`1 "[1,\"a\"]"`:                                             {Body: anyValue([]any{1, "a"})},
		`1 "12.5"`:                                                  {Body: anyValue(12.5)},
		`1 @2027-01-04T10:00:00Z level=error "inner" a=1 original.level="info"`: {
			TimeUnixNano: tenOClock, SeverityNumber: 9, Body: anyValue(`{"ts":1799056800,"level":"error","msg":"inner","a":1}`),
		},
		`1 "" big=-9223372036854775808 ok=false nan="NaN" raw="AP8=" list=[null,{"a":[]},1e+30] none={}`: {Attributes: pairs(
			"big", math.MinInt64, "ok", false, "nan", math.NaN(), "raw", []byte{0, 255}, "list", []any{nil, pairs("a", []any{}), 1e30},
			"none", pairs(), "missing", nil,
		)},
		"1 rejected: The line is nested deeper than the limit of 32 levels.": {Attributes: pairs("deep", deep)},
		"1 rejected: The line is longer than the limit of 4 MiB.":            {Body: anyValue(strings.Repeat("a", decode.MaxLineBytes))},
	} {
		binary, text := otlpBodies(t, &logs.ResourceLogs{ScopeLogs: []*logs.ScopeLogs{{LogRecords: []*logs.LogRecord{logRecord}}}})
		assert.Equal(t, []string{want}, mustRead(t, decode.ReadOTLP, binary))
		assert.Equal(t, []string{want}, mustRead(t, decode.ReadOTLPJSON, text))
	}
}

func TestOTLPRecordBeatsScopeBeatsResource(t *testing.T) {
	binary, text := otlpBodies(t, &logs.ResourceLogs{
		Resource: &resource.Resource{Attributes: pairs("service.name", "shop", "host.name", "web-1", "a", "resource")},
		ScopeLogs: []*logs.ScopeLogs{
			{Scope: &common.InstrumentationScope{Name: "cart", Version: "2", Attributes: pairs("a", "scope")}, LogRecords: []*logs.LogRecord{{Attributes: pairs("a", "record")}}},
			{LogRecords: []*logs.LogRecord{{}}},
		},
	})
	want := []string{
		`1 domain=shop host=web-1 "" a="record" scope.name="cart" scope.version="2" service.name="shop" host.name="web-1" original.a="scope" original.a.2="resource"`,
		`2 domain=shop host=web-1 "" service.name="shop" host.name="web-1" a="resource"`,
	}
	assert.Equal(t, want, mustRead(t, decode.ReadOTLP, binary))
	assert.Equal(t, want, mustRead(t, decode.ReadOTLPJSON, text))
}

func TestOTLPJSONAsItsSpecificationHasIt(t *testing.T) {
	assert.Equal(t, []string{
		`1 @2027-01-04T10:00:00Z level=info domain=shop "" severity_number=10 trace_id="5b8efff798038103d269b633813fc60c" n=5 service.name="shop"`,
		`2 rejected: A value is not of the type that OTLP gives it (timeUnixNano).`,
		`3 "of another resource"`,
	}, mustRead(t, decode.ReadOTLPJSON, `{"resourceLogs":[{"scope_logs":[{"scope":null,"logRecords":[
		{"timeUnixNano":1799056800000000000,"severityNumber":10,"traceId":"5B8EFFF798038103D269B633813FC60C","spanId":"","later":[1],
		 "attributes":[{"key":"n","value":{"intValue":5}}]}, {"timeUnixNano":"noon"}]}],
		"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"shop"}}]}},
		{"scopeLogs":[{"logRecords":[{"body":{"stringValue":"of another resource"}}]}]}]}`))
}

func TestLokiReadsAlikeInProtobufAndJSON(t *testing.T) {
	const at = `"1799056800000000007"`
	want := []string{
		`1 @2027-01-04T10:00:00.000000007Z level=warn domain=web "plain" env="test" job="web" say.it="a \"b\",\n}" original.env="prod"`,
		`2 @2027-01-04T10:00:00.000000007Z level=warn domain=api "inner" app="api" env="prod" job="web" say.it="a \"b\",\n}"`,
		`3 @2027-01-04T10:00:00.000000007Z "bare"`,
	}
	inner := `{"time":1799056800000000007,"level":40,"msg":"inner","app":"api","env":"prod"}`
	assert.Equal(t, want, mustRead(t, decode.ReadLoki,
		nested(1, nested(1, `{job="web", env = "prod",level="warning", "say.it"="a \"b\",\n}"}`), lokiEntry("plain", "env", "test"), lokiEntry(inner))+
			nested(1, lokiEntry("bare"), "\x18\x05")))
	assert.Equal(t, want, mustRead(t, decode.ReadLokiJSON, `{"streams":[
		{"values":[[`+at+`,"plain",{"env":"test"}], [ `+at+` , `+quote(inner)+` , {} ]],
		 "stream": {"job":"web","env":"prod","level":"warning","say.it":"a \"b\",\n}"}},
		{"values":[[`+at+`,"bare"]]}]}`))
}

func TestBulkHasOneLineForEachItem(t *testing.T) {
	var bulk decode.Bulk
	const onlyAppends = " rejected: Logbay only appends lines, and cannot update or delete one. Use the action index or create."
	assert.Equal(t, []string{
		`1 @2027-01-04T10:00:00Z host=web-1 "one" host.name="web-1"`, "2" + onlyAppends, "3" + onlyAppends,
		"4 rejected: The document is not one valid JSON object.",
		`5 @2027-01-04T10:00:00Z level=info host=db "from rsyslog" fromhost="db" priority="notice"`,
	}, mustRead(t, bulk.Read, strings.Join([]string{
		`{"create":{"_index":"a"}}` + "\r", `{"@timestamp":"2027-01-04T10:00:00Z","message":"one","host":{"name":"web-1"}}` + "\r", "",
		`{"delete":{"_id":"1"}}`, `{"update":{"_id":"1"}}`, `{"doc":{}}`, `{"index":{}}`, `{"cut":`,
		`{ "index" : { } }`, `{"message":"from rsyslog","fromhost":"db","priority":"notice","timereported":"2027-01-04T10:00:00Z"}`,
	}, "\n")))
	assert.Equal(t, "[create delete update index index]", fmt.Sprintf("%v", bulk.Actions))
}

func TestABatchIsRefusedBeforeItsFirstLine(t *testing.T) {
	goodStream, attribute := nested(1, lokiEntry("good")), nested(1, nested(1, "k"), nested(2, nested(1, strings.Repeat("v", 1<<20))))
	for name, c := range map[string]struct {
		read decoder
		body string
		code fault.Code
	}{
		"no action":       {new(decode.Bulk).Read, "{\"index\":{}}\n{}\n{\"message\":\"a\"}\n", fault.Invalid},
		"cut off":         {decode.ReadLoki, goodStream + goodStream[:9], fault.Invalid},
		"bad labels":      {decode.ReadLoki, goodStream + nested(1, nested(1, `{a=b}`)), fault.Invalid},
		"JSON cut off":    {decode.ReadLokiJSON, `{"streams":[{"values":[["1","a"]]},`, fault.Invalid},
		"two objects":     {decode.ReadLokiJSON, `{"streams":[{"values":[["1","a"]]}]} {"streams":[]}`, fault.Invalid},
		"another format":  {decode.ReadLokiJSON, `{"streams":[{"labels":"{}","entries":[{"line":"a"}]}]}`, fault.Invalid},
		"plain JSON":      {decode.ReadOTLPJSON, `{"message":"a"}`, fault.Invalid},
		"JSON as binary":  {decode.ReadOTLP, `{"resourceLogs":[]}`, fault.Invalid},
		"too many lines":  {decode.ReadOTLP, nested(1, nested(2, strings.Repeat(nested(2), decode.MaxBatchLines+1))), fault.TooLarge},
		"shared too much": {decode.ReadOTLP, nested(1, nested(1, attribute), nested(2, strings.Repeat(nested(2), 2000))), fault.TooLarge},
	} {
		lines, err := readWith(c.read, c.body)
		assert.True(t, fault.Is(err, c.code), "%s: %v", name, err)
		assert.Empty(t, lines, name)
	}
}

type protocolBody struct {
	read decoder
	body string
}

// protocolBodies returns that many typical lines in each protocol.
func protocolBodies(tb testing.TB, lines int) map[string]protocolBody {
	var bulk, entries, values strings.Builder
	scope := &logs.ScopeLogs{}
	for line := range strings.Lines(bodies(lines)[decode.JSON]) {
		bulk.WriteString("{\"create\":{}}\n" + line)
		entries.WriteString(lokiEntry(line))
		fmt.Fprintf(&values, `,["%d",%s]`, tenOClock, quote(line))
		scope.LogRecords = append(scope.LogRecords, &logs.LogRecord{
			TimeUnixNano: tenOClock, SeverityNumber: 9, SeverityText: "INFO", Body: anyValue(line[1:60]), TraceId: []byte(line[:16]),
			Attributes: pairs("user_id", "u17", "duration_ms", 12.5, "logger", "com.example.hotel.roomHandler", "hotel", pairs("shard", 3, "cached", true)),
		})
	}
	binary, text := otlpBodies(tb, &logs.ResourceLogs{Resource: &resource.Resource{Attributes: pairs("service.name", "hotel")}, ScopeLogs: []*logs.ScopeLogs{scope}})
	return map[string]protocolBody{
		"bulk": {new(decode.Bulk).Read, bulk.String()}, "otlp": {decode.ReadOTLP, binary}, "otlp-json": {decode.ReadOTLPJSON, text},
		"loki":      {decode.ReadLoki, nested(1, nested(1, `{service="hotel"}`), entries.String())},
		"loki-json": {decode.ReadLokiJSON, `{"streams":[{"stream":{"service":"hotel"},"values":[` + values.String()[1:] + "]}]}"},
	}
}

func (p protocolBody) discard(tb testing.TB, body []byte) {
	_, err := p.read(decode.Held{Buffer: bytes.NewBuffer(body)}, decode.Options{Now: now()}, func(*decode.Line) error { return nil })
	require.NoError(tb, err)
}

func BenchmarkProtocols(b *testing.B) {
	const lines = 20_000
	for name, p := range protocolBodies(b, lines) {
		body := []byte(p.body)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				p.discard(b, body)
			}
			b.ReportMetric(float64(b.N*lines)/b.Elapsed().Seconds(), "lines/s")
		})
	}
}

func TestProtocolsDoNotAllocateForALine(t *testing.T) {
	const lines = 3000
	all := protocolBodies(t, lines)
	delete(all, "otlp-json") // which allocates for an id
	for name, p := range all {
		assert.Less(t, testing.AllocsPerRun(1, func() { p.discard(t, []byte(p.body)) }), float64(lines/10), name)
	}
}
