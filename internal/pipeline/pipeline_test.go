package pipeline_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

func compile(text string) (*pipeline.Pipeline, error) {
	var steps []models.Step
	if err := json.Unmarshal([]byte("["+text+"]"), &steps); err != nil {
		return nil, err
	}
	return pipeline.Compile(steps)
}

// each gives take what the steps make of each line of a body.
func each(p *pipeline.Pipeline, options decode.Options, body string, take func(*record.Record)) error {
	options.Now = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	runner := p.Runner(pipeline.Setting{Options: options}, &pipeline.Lineage{})
	_, err := decode.Read(strings.NewReader(body), options, func(line *decode.Line) error {
		if out := runner.Run(&line.Record); out != nil {
			take(out)
		}
		return nil
	})
	return err
}

// run returns the stored line as JSON without its empty core columns, or nothing.
func run(t *testing.T, steps string, options decode.Options, line string) (stored string) {
	t.Helper()
	p, err := compile(steps)
	require.NoError(t, err)
	empty := strings.NewReplacer(`"timestamp":"1970-01-01T00:00:00Z",`, "", `"domain":"",`, "", `"level":"",`, "", `"host":"",`, "", `"message":"",`, "")
	require.NoError(t, each(p, options, line, func(out *record.Record) { stored = empty.Replace(string(record.Row{Record: *out}.AppendJSON(nil))) }))
	return stored
}

func TestSteps(t *testing.T) {
	for name, tc := range map[string][3]string{
		"captures set core columns, and the whole line stays": {
			`{"type":"grok","field":"message","pattern":"%{TIMESTAMP_ISO8601:at} %{LOGLEVEL:level} %{GREEDYDATA:message}"},{"type":"date","field":"at"}`,
			"2027-01-04 10:00:00 WARNING slow\n\tat a.B(c)",
			`{"timestamp":"2027-01-04T10:00:00Z","level":"warn","message":"slow\n\tat a.B(c)","original.message":"2027-01-04 10:00:00 WARNING slow\n\tat a.B(c)"}`},
		"a failure marks the line, and later steps go on": {
			`{"type":"grok","pattern":"%{INT:n:int}"},{"type":"date","field":"at"},{"type":"set","field":"a","value":false}`, "none",
			`{"message":"none","a":false,"_pipeline_error":"step 1 (grok): message does not match"}`},
		"the first pattern that matches counts": {
			`{"type":"regex","patterns":["x(?<a>.)","(?<b:float>[\\d.]+) (?<d>.)","(?<c>.)"]}`, "1.5 z", `{"message":"1.5 z","b":1.5,"d":"z"}`},
		"a capture that is no int stays text": {
			`{"type":"grok","pattern":"%{NUMBER:n:int}"}`, "1.5", `{"message":"1.5","n":"1.5","_pipeline_error":"step 1 (grok): n is no int"}`},
		"a captured timestamp can wait for its format": {
			`{"type":"regex","pattern":"(?<timestamp>.{13})"},{"type":"date","field":"timestamp","format":"yyMMdd HHmmss","time_zone":"+01:00"}`,
			"270104 110000", `{"timestamp":"2027-01-04T10:00:00Z","message":"270104 110000"}`},
		"an unreadable one is kept": {
			`{"type":"regex","pattern":"(?<timestamp>.+)"}`, "soon",
			`{"message":"soon","original.timestamp":"soon","_pipeline_error":"timestamp is unreadable or ambiguous as a time"}`},
		"a replaced time is kept": {
			`{"type":"date","field":"at"}`, `{"time":"2027-01-04T11:00:00Z","at":1799056800}`,
			`{"timestamp":"2027-01-04T10:00:00Z","original.timestamp":"2027-01-04T11:00:00Z"}`},
		"json fills the core columns as a JSON line does": {
			`{"type":"json","field":"data"}`, `{"a":1,"data":"{\"msg\":\"hi\",\"severity\":\"ERR\",\"a\":2,\"b\":{\"c\":[1]}}"}`,
			`{"level":"error","message":"hi","a":2,"severity":"ERR","original.a":1,"b.c":[1]}`},
		"logfmt with a prefix": {`{"type":"logfmt","prefix":"q."}`, `got level=3 s="a b"`, `{"message":"got level=3 s=\"a b\"","q.level":3,"q.s":"a b"}`},
		"rename takes what is nested": {
			`{"type":"rename","field":"u","to":"user"},{"type":"rename","field":"absent","to":"x"},{"type":"rename","field":"sev","to":"level"}`,
			`{"u":{"a":1,"b":2},"up":3,"sev":"FATAL"}`, `{"level":"fatal","up":3,"user.a":1,"user.b":2}`},
		"convert": {
			`{"type":"convert","field":"a","to":"int"},{"type":"convert","field":"b","to":"bool"},{"type":"convert","field":"c","to":"string"},{"type":"convert","field":"d","to":"int"}`,
			`{"a":"9007199254740993","b":"Yes","c":1.5,"d":"99999999999999999999"}`,
			`{"a":9007199254740993,"b":true,"c":"1.5","d":"99999999999999999999","_pipeline_error":"step 4 (convert): d is no int"}`},
		"remove takes twins and what is nested": {`{"type":"remove","field":"a"}`, `{"a":1,"a":2,"a.b":3,"ab":4}`, `{"ab":4}`},
		"a condition sees earlier steps": {
			`{"type":"logfmt"},{"type":"set","if":"n>=10","field":"level","value":"error"},{"type":"drop-if","query":"level<warn"}`, "n=10", `{"level":"error","message":"n=10","n":10}`},
		"drop-if": {`{"type":"drop-if","query":"health*"}`, "GET /healthz", ""},
		"redact covers every copy": {
			`{"type":"grok","pattern":"^%{WORD} %{GREEDYDATA:message}"},{"type":"redact"}`,
			`{"message":"x bob@example.com 200 4111 1111 1111 1111 12 Bearer abc.def-123","n":4111111111111111,"l":["a\nb@example.com",5500005555555559,1],"to":{"c@example.com":1}}`,
			`{"message":"[redacted] 200 [redacted] 12 Bearer [redacted]","n":"[redacted]","l":["a\n[redacted]","[redacted]",1],` +
				`"original.message":"x [redacted] 200 [redacted] 12 Bearer [redacted]","[redacted]":"[redacted]"}`},
		"redact covers a secret that was captured without what gives it away": {
			`{"type":"regex","pattern":"Bearer (?<token>.+)"},{"type":"redact"}`, "Bearer abcdef123", `{"message":"Bearer [redacted]","token":"[redacted]"}`},
		"redact sees through escapes": {
			`{"type":"redact","replacement":"*"}`, `4111+1111+1111+1111&4111%201111%201111%201111&c%3D4111111111111111 a\n4111111111111111 Bearer ab\/cd%2Bef`,
			`{"message":"*&*&c%3D* a\\n* Bearer *"}`},
		"redact leaves what only looks alike": {
			`{"type":"redact"}`, "4111111111111112 20270104100008 1799056800000000002 react@18.2.0 the bearer of news",
			`{"message":"4111111111111112 20270104100008 1799056800000000002 react@18.2.0 the bearer of news"}`},
		"redacting one field covers the line that it came from": {
			`{"type":"logfmt"},{"type":"redact","field":"pw","pattern":".+","replacement":"***"}`, `a=1 pw="se\"cret"`, `{"message":"a=1 pw=\"***\"","a":1,"pw":"***"}`},
		"redacting the message covers what came from it": {
			`{"type":"logfmt"},{"type":"redact","field":"message","rules":["email"]}`, `to=a@example.com`, `{"message":"to=[redacted]","to":"[redacted]"}`},
	} {
		assert.Equal(t, tc[2], run(t, tc[0], decode.Options{}, tc[1]), name)
	}
}

func TestNoStepMovesALineOutOfItsTokensDomain(t *testing.T) {
	steps := `{"type":"remove","field":"domain"},{"type":"regex","pattern":"(?<domain>\\w+) (?<host>\\w+)"}`
	assert.Equal(t, `{"domain":"fixed","host":"b","message":"a b","original.domain":"a"}`, run(t, steps, decode.Options{Domain: "fixed", DefaultHost: "usual"}, "a b"))
}

func TestKeptTextIsMasked(t *testing.T) {
	for steps, want := range map[string]string{
		`{"type":"redact","if":"level:error"}`: `{"to":"[redacted]`, `{"type":"redact","field":"pw","pattern":".+"}`: "", `{"type":"json"}`: `{"to":"a@example.com`,
	} {
		p, err := compile(steps)
		require.NoError(t, err)
		assert.Equal(t, want, string(p.Runner(pipeline.Setting{}, nil).Mask([]byte(`{"to":"a@example.com`))), steps)
	}
}

func TestNoEscapeHidesASecretInKeptText(t *testing.T) {
	p, err := compile(`{"type":"redact"},{"type":"redact","pattern":"^pw=\"[^\"]*\""}`)
	require.NoError(t, err)
	for text, want := range map[string]string{
		`{"msg":"card\n4111111111111111"}`:           `{"msg":"card\n[redacted]"}`,
		`{"msg":"Bearer abcdef\/ghijkl"}`:            `{"msg":"Bearer [redacted]"}`,
		`{"msg":"pw=\"hush\" ok"}`:                   `{"msg":"[redacted] ok"}`,
		`{"card":4111111111111111}`:                  `{"card":"[redacted]"}`,
		`{"log":"{\"to\":\"a\\u0040example.com\"}"}`: `{"log":"{\"to\":\"[redacted]\"}"}`,
		`{"msg":"card\n4111111111111111`:             "",
		`{"msg":"card\\n4111111111111111"}`:          "",
	} {
		assert.Equal(t, want, string(p.Runner(pipeline.Setting{}, nil).Mask([]byte(text))), text)
	}
}

func TestMistakesNameTheirStepAndKey(t *testing.T) {
	for step, key := range map[string]string{
		`{"type":"grock"}`: "type", `{"type":"grok"}`: "pattern", `{"type":"grok","pattern":"%{INT}"}`: "pattern", `{"type":"regex","pattern":"("}`: "pattern",
		`{"type":"json","pattern":"a"}`: "pattern", `{"type":"date"}`: "field", `{"type":"date","field":"a","format":"HH"}`: "format",
		`{"type":"date","field":"a","time_zone":"Mars"}`: "time_zone", `{"type":"rename","field":"a"}`: "to", `{"type":"convert","field":"a","to":"date"}`: "to",
		`{"type":"set","field":"a"}`: "value", `{"type":"set","field":"_id","value":1}`: "field", `{"type":"drop-if"}`: "query",
		`{"type":"drop-if","query":"(a"}`: "query", `{"type":"json","if":"timestamp>soon"}`: "if", `{"type":"redact","rules":["ssn"]}`: "rules",
		`{"type":"json","prefix":"` + strings.Repeat("x", 201) + `"}`: "prefix",
	} {
		_, err := compile(`{"type":"json"},` + step)
		require.ErrorContains(t, err, "Step 2: ", step)
		assert.Equal(t, "steps[1]."+key, fault.From(err).Field, step)
	}
}

// FuzzSteps holds any pipeline to what the writer relies on.
func FuzzSteps(f *testing.F) {
	f.Add(`{"type":"logfmt"},{"type":"rename","field":"a","to":"timestamp"},{"type":"redact"}`, `a=1 a=2 _id=3 host=b@example.com msg="4111111111111111"`)
	f.Add(`{"type":"json","field":"d","if":"*:x OR l>1"},{"type":"set","field":"level","value":[1]}`, `{"d":"{\"\":1,\"level\":[]}","l":[2,{"a":"\n"}]}`)
	f.Fuzz(func(t *testing.T, steps, body string) {
		p, err := compile(steps)
		if err != nil {
			return
		}
		_ = each(p, decode.Options{}, body, func(out *record.Record) { // the body may be no text
			taken := map[string]bool{"": true, record.ID: true, record.Table: true}
			for _, name := range record.CSVCore() {
				taken[name] = true
			}
			for _, field := range out.Fields {
				require.False(t, taken[field.Name], field.Name)
				taken[field.Name] = true
			}
			require.True(t, json.Valid(record.Row{Record: *out}.AppendJSON(nil)))
		})
	})
}
