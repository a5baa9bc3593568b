package decode_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
)

func TestObjectToRecord(t *testing.T) {
	for _, tc := range []struct{ name, line, want string }{
		{"core keys", `{"timestamp":"2027-01-04T10:00:00Z","level":"WARNING","domain":"shop","host":"a","message":"hi"}`,
			`@2027-01-04T10:00:00Z level=warn domain=shop host=a "hi"`},
		{"any letter case", `{"TS":1799056800,"Msg":"hi","Level":"Error"}`, `@2027-01-04T10:00:00Z level=error "hi" Level="Error"`},
		{"copies stay fields", `{"service":{"name":"shop"},"host":{"name":"a"},"log":{"level":"info"}}`,
			`level=info domain=shop host=a "" service.name="shop" host.name="a" log.level="info"`},
		{"rank, not position", `{"event":"e","msg":"m","ts":1,"time":"2027-01-04T10:00:00Z"}`, `@2027-01-04T10:00:00Z "m" event="e" ts=1`},
		{"first usable", `{"timestamp":"soon","ts":1799056800123,"message":"","msg":"m","level":[1],"severity":"err"}`,
			`@2027-01-04T10:00:00.123Z level=error "m" severity="err" original.timestamp="soon" original.message="" original.level=[1]`},
		{"empty core values", `{"message":"","level":"","host":null}`, `""`},
		{"number as message", `{"msg":42}`, `"42"`},
		{"date and time", `{"date":"2027-01-04","time":"10:00:00,5"}`, `@2027-01-04T10:00:00.5Z ""`},
		{"date and a duration", `{"date":"2027-01-04","time":0.25}`, `@2027-01-04T00:00:00Z "" time=0.25`},
		{"date and a bad time", `{"date":"2027-01-04","time":"25:00"}`, `"" original.date="2027-01-04" original.time="25:00"`},
		{"a day ahead", `{"time":"2027-01-05T12:00:00Z"}`, `@2027-01-05T12:00:00Z ""`},
		{"over a day ahead", `{"time":"2027-01-05T12:00:01Z"}`, `"" original.time="2027-01-05T12:00:01Z"`},
		{"the epoch itself", `{"time":"1970-01-01T00:00:00Z"}`, `"" original.time="1970-01-01T00:00:00Z"`},
		{"kinds", `{"s":"1","n":1.5,"b":false,"nil":null,"big":9007199254740993,"huge":18446744073709551615,"far":1e999,"e":""}`,
			`"" s="1" n=1.5 b=false big=9007199254740993 huge="18446744073709551615" far="1e999" e=""`},
		{"arrays", `{"a":[ 1, "\u00e9\/\n\u0001", {"b" : null}, [] ],"o":{ },"x":{"y":{}}}`, `"" a=[1,"é/\n\u0001",{"b":null},[]] o={} x.y={}`},
		{"Python's non-numbers", `{"a":NaN,"b":[-Infinity]}`, `"" a="NaN" b=["-Infinity"]`},
		{"escapes", `{"msg":"\ud83d\ude00 \ud83d \"q\"","k\u0065y":1}`, `"😀 � \"q\"" key=1`},
		{"invalid UTF-8", "{\"msg\":\"a\xffb\",\"k\xfe\":[\"\xc3\"]}", `"a�b" k�=["�"]`},
		{"reserved names", `{"_id":7,"_table":"t","":1}`, `"" original._id=7 original._table="t" original.=1`},
		{"one name thrice", `{"a.b":1,"a":{"b":2},"a.b":3}`, `"" a.b=1 original.a.b=2 original.a.b.2=3`},
		{"a sent original keeps its name", `{"_id":1,"original":{"_id":2}}`, `"" original._id=2 original._id.2=1`},
		{"colours and newline", `{"msg":"\u001b[1;31mred\u001b[0m\u001b[K \u001b[2J\r\n"}`, `"red \x1b[2J"`},
		{"unwrapped, inner first", `{"message":` + quote(`{"msg":"in","severity":"warn","pod":"inner"}`) + `,"level":"info","pod":"outer"}`,
			`level=warn "in" severity="warn" pod="inner" original.level="info" original.pod="outer"`},
		{"unwrapped once", `{"log":` + quote(`{"msg":`+quote(`{"a":1}`)+`}`) + `}`, `"{\"a\":1}"`},
		{"not quite an object", `{"msg":"{\"a\":1} and {b}","c":2}`, `"{\"a\":1} and {b}" c=2`},
		{"empty object as message", `{"msg":"{}"}`, `"{}"`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, []string{"1 " + tc.want}, read(t, decode.JSON, tc.line))
		})
	}
}

func TestOptions(t *testing.T) {
	for _, tc := range []struct {
		name       string
		opts       decode.Options
		line, want string
	}{
		{"overruled domain", decode.Options{Domain: "a"}, `{"domain":"b","app":"c"}`, `domain=a "" app="c" original.domain="b"`},
		{"agreeing domain", decode.Options{Domain: "a"}, `{"domain":"a"}`, `domain=a ""`},
		{"forced on text", decode.Options{Domain: "a", DefaultDomain: "d", DefaultHost: "h"}, `hi`, `domain=a host=h "hi"`},
		{"defaults give way", decode.Options{DefaultDomain: "d", DefaultHost: "h"}, `{"app":"c"}`, `domain=c host=h "" app="c"`},
		{"zone", decode.Options{Zone: time.FixedZone("", 3600)}, `{"time":"2027-01-04 11:00:00"}`, `@2027-01-04T10:00:00Z ""`},
		{"own keys go first", decode.Options{CoreKeys: map[string][]string{"message": {"text"}, "timestamp": {"meta.at"}}},
			`{"message":"m","TEXT":"t","meta":{"at":1799056800},"level":"info"}`, `@2027-01-04T10:00:00Z level=info "t" original.message="m"`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			lines, _, err := readAll(strings.NewReader(tc.line), tc.opts)
			require.NoError(t, err)
			assert.Equal(t, []string{"1 " + tc.want}, lines)
		})
	}
}

func TestTimeWarnings(t *testing.T) {
	body := `{"msg":"none"}` + "\n" + `{"date":"01/02/2024","time":"10:00"}` + "\n" + `{"ts":"soon"}` + "\n" + `{"ts":"2030-01-01"}`
	_, warnings, err := readAll(strings.NewReader(body), decode.Options{})
	require.NoError(t, err)
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0], `Line 2: the time "01/02/2024 10:00" in "date" is unreadable or ambiguous`)
	assert.Contains(t, warnings[0], "2 such lines")
	assert.Contains(t, warnings[1], `Line 4: the time "2030-01-01" in "ts" is over a day ahead`)
}
