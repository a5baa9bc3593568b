package decode

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/logbay/logbay/internal/record"
)

// otlpField is a field of one of OTLP's messages, by its name in JSON.
type otlpField struct {
	name string
	tag  uint64
	// kind names a message of the schema, or else how a plain value is spelt.
	kind     string
	repeated bool
}

// otlpRecoder turns OTLP's JSON into its protobuf, one record at a time, so that one decoder serves both.
type otlpRecoder struct {
	schema map[string][]otlpField
	in     jx.Decoder
	// strings undoes escapes without an allocation.
	strings flattener
	out     []byte
}

func newOTLPRecoder() *otlpRecoder {
	return &otlpRecoder{schema: map[string][]otlpField{
		"resource": {{"attributes", otlpResourceAttribute, "pair", true}},
		"scope":    {{"name", otlpScopeName, "text", false}, {"version", otlpScopeVersion, "text", false}, {"attributes", otlpScopeAttribute, "pair", true}},
		"record": {
			{"timeUnixNano", otlpTime, "integer", false}, {"observedTimeUnixNano", otlpObservedTime, "integer", false},
			{"severityNumber", otlpSeverity, "severity", false}, {"severityText", otlpSeverityText, "text", false},
			{"body", otlpBody, "value", false}, {"attributes", otlpAttribute, "pair", true},
			{"traceId", otlpTraceID, "id", false}, {"spanId", otlpSpanID, "id", false}, {"eventName", otlpEventName, "text", false},
		},
		"pair": {{"key", 1<<3 | delimited, "text", false}, {"value", 2<<3 | delimited, "value", false}},
		"value": {
			{"stringValue", otlpString, "text", false}, {"boolValue", otlpBool, "bool", false}, {"intValue", otlpInt, "integer", false},
			{"doubleValue", otlpDouble, "double", false}, {"bytesValue", otlpBytes, "base64", false},
			{"arrayValue", otlpArray, "array", false}, {"kvlistValue", otlpMap, "map", false},
		},
		"array": {{"values", otlpItem, "value", true}},
		"map":   {{"values", otlpItem, "pair", true}},
	}}
}

// ReadOTLPJSON reads an OpenTelemetry ExportLogsServiceRequest in JSON.
func ReadOTLPJSON(body io.Reader, opts Options, emit func(*Line) error) ([]string, error) {
	recoder := newOTLPRecoder()
	head := func(kind string, use func([]byte) error) func([]byte) error {
		return func(source []byte) error {
			message, cause := recoder.recode(source, kind)
			if cause != "" {
				return badShared(cause)
			}
			return use(message)
		}
	}
	read := func(b *batch, source []byte) error {
		message, cause := recoder.recode(source, "record")
		if cause != "" {
			return b.refuse(nil, cause)
		}
		return b.otlpRecord(message)
	}
	return readBatch(body, opts, emit, func(b *batch, request []byte) error {
		resource, scope, logRecord := head("resource", b.otlpResource), head("scope", b.otlpScope), b.nextJSON(read)
		scopeLogs := func(d *jx.Decoder) error { return jsonGroup(d, "scope", "logRecords", scope, logRecord) }
		return b.jsonRequest(request, "resourceLogs", func(d *jx.Decoder) error { return jsonGroup(d, "resource", "scopeLogs", resource, scopeLogs) })
	})
}

func (r *otlpRecoder) recode(source []byte, kind string) (message []byte, cause string) {
	switch r.out = r.out[:0]; {
	case source == nil:
		return nil, ""
	case len(source) > MaxLineBytes:
		return nil, tooLong
	}
	r.in.ResetBytes(source)
	if err := r.message(&r.in, r.schema[kind]); err != nil {
		return nil, fmt.Sprintf("A value is not of the type that OTLP gives it (%.200s).", gist(err))
	}
	return r.out, ""
}

func (r *otlpRecoder) message(d *jx.Decoder, fields []otlpField) error {
	return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		i := slices.IndexFunc(fields, func(field otlpField) bool { return isKey(key, field.name) })
		switch {
		case i < 0 || d.Next() == jx.Null:
			return d.Skip()
		case fields[i].repeated:
			return d.Arr(func(d *jx.Decoder) error { return r.field(d, &fields[i]) })
		}
		return r.field(d, &fields[i])
	})
}

func (r *otlpRecoder) field(d *jx.Decoder, field *otlpField) error {
	r.out = protowire.AppendVarint(r.out, field.tag)
	if fields, isMessage := r.schema[field.kind]; isMessage {
		// The length is filled in afterwards, as a varint that is padded to four bytes.
		start := len(r.out) + 4
		r.out = append(r.out, 0, 0, 0, 0)
		err := r.message(d, fields)
		n := len(r.out) - start
		copy(r.out[start-4:], []byte{byte(n) | 0x80, byte(n>>7) | 0x80, byte(n>>14) | 0x80, byte(n >> 21)})
		return err
	}
	raw, err := d.Raw()
	text := strings.TrimSpace(view(raw))
	if strings.HasPrefix(text, `"`) {
		r.strings = flattener{arena: r.strings.arena[:0], source: text}
		text, _ = r.strings.quoted() // it is valid JSON
	}
	if err != nil || r.plain(text, field) != nil {
		return errors.New(field.name)
	}
	return nil
}

func (r *otlpRecoder) plain(text string, field *otlpField) (err error) {
	var bits uint64
	switch field.kind {
	case "text":
		r.out = protowire.AppendString(r.out, text)
		return nil
	case "id", "base64":
		// Ids are hex, except from senders that use an ordinary protobuf library.
		decoded, err := hex.DecodeString(text)
		if field.kind != "id" || err != nil {
			decoded, err = base64.StdEncoding.DecodeString(text)
		}
		r.out = protowire.AppendBytes(r.out, decoded)
		return err
	case "double":
		var number float64
		number, err = strconv.ParseFloat(text, 64)
		bits = math.Float64bits(number)
	case "bool":
		var truth bool
		truth, err = strconv.ParseBool(text)
		bits = protowire.EncodeBool(truth)
	case "severity":
		if name, isName := strings.CutPrefix(text, "SEVERITY_NUMBER_"); isName {
			bits = severityNumber(name)
			break
		}
		fallthrough
	default:
		var number int64
		number, err = strconv.ParseInt(text, 10, 64)
		bits = uint64(number)
	}
	if field.tag&7 == fixed64 {
		r.out = protowire.AppendFixed64(r.out, bits)
	} else {
		r.out = protowire.AppendVarint(r.out, bits)
	}
	return err
}

// severityNumber takes a name such as INFO or WARN2, and returns 0 for one that it does not know.
func severityNumber(name string) uint64 {
	level := strings.TrimRight(name, "234")
	i := slices.Index(record.Levels(), strings.ToLower(level))
	if i < 0 {
		return 0
	}
	step, _ := strconv.Atoi(name[len(level):]) // the first step has no digit
	return uint64(severitiesPerLevel*i + max(step, 1))
}
