package decode

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"io"
	"strconv"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

// The tags of OTLP's Resource, InstrumentationScope and LogRecord.
const (
	otlpResourceAttribute = 1<<3 | delimited

	otlpScopeName      = 1<<3 | delimited
	otlpScopeVersion   = 2<<3 | delimited
	otlpScopeAttribute = 3<<3 | delimited

	otlpTime         = 1<<3 | fixed64
	otlpSeverity     = 2<<3 | varint
	otlpSeverityText = 3<<3 | delimited
	otlpBody         = 5<<3 | delimited
	otlpAttribute    = 6<<3 | delimited
	otlpTraceID      = 9<<3 | delimited
	otlpSpanID       = 10<<3 | delimited
	otlpObservedTime = 11<<3 | fixed64
	otlpEventName    = 12<<3 | delimited
)

// severitiesPerLevel is how many of OTLP's severity numbers each level has.
const severitiesPerLevel = 4

// ReadOTLP reads an OpenTelemetry ExportLogsServiceRequest in protobuf.
func ReadOTLP(body io.Reader, opts Options, emit func(*Line) error) ([]string, error) {
	return readBatch(body, opts, emit, func(b *batch, request []byte) error {
		logRecord := func(source []byte) error { return b.next(source, (*batch).otlpRecord) }
		scopeLogs := func(group []byte) error { return protoGroup(group, b.otlpScope, logRecord) }
		return protoList(request, 1, func(group []byte) error { return protoGroup(group, b.otlpResource, scopeLogs) })
	})
}

func (b *batch) otlpResource(resource []byte) error {
	b.outer = b.outer[:0]
	return b.outer.otlpShared(resource, otlpResourceAttribute)
}

func (b *batch) otlpScope(scope []byte) error {
	b.inner = b.inner[:0]
	if err := b.inner.otlpShared(scope, otlpScopeAttribute); err != nil {
		return err
	}
	name, version, _ := protoPair(scope)
	b.inner.optional("scope.name", name)
	b.inner.optional("scope.version", version)
	return nil
}

func (a *arena) otlpShared(message []byte, tag uint64) error {
	cause := tooLong
	if len(message) <= MaxLineBytes {
		cause = a.otlpMembers(message, tag, 1)
	}
	return badShared(cause)
}

func badShared(cause string) error {
	if cause == "" {
		return nil
	}
	return fault.New(fault.Invalid, "The attributes or labels that some lines share cannot be stored. %s", cause)
}

func (b *batch) otlpRecord(source []byte) error {
	var at, observed, severity uint64
	var body, severityText, traceID, spanID, eventName []byte
	fields := protoFields{rest: source}
	for fields.next() {
		switch fields.tag {
		case otlpTime:
			at = fields.bits
		case otlpObservedTime:
			observed = fields.bits
		case otlpSeverity:
			severity = fields.bits
		case otlpSeverityText:
			severityText = fields.bytes
		case otlpBody:
			body = fields.bytes
		case otlpTraceID:
			traceID = fields.bytes
		case otlpSpanID:
			spanID = fields.bytes
		case otlpEventName:
			eventName = fields.bytes
		}
	}
	rest, cause := b.openWithBody(body)
	b.object.timestamp(cmp.Or(at, observed))
	b.object.otlpLevel(severity, severityText)
	b.object.otlpID("trace_id", traceID)
	b.object.otlpID("span_id", spanID)
	b.object.optional("event_name", eventName)
	if cause = cmp.Or(cause, b.object.otlpMembers(source, otlpAttribute, 1)); cause != "" {
		return b.refuse(nil, cause)
	}
	return b.closeObject(rest)
}

// openWithBody takes a string as the message, a map as fields, and any other value as its JSON text.
func (b *batch) openWithBody(body []byte) (rest int, cause string) {
	switch value := otlpChoice(body); value.tag {
	case otlpString, otlpNothing:
		return b.openObject(view(value.bytes)), value.cause()
	case otlpMap:
		rest = b.openObject("")
		return rest, b.object.otlpMembers(value.bytes, otlpItem, 1)
	}
	var text arena
	cause = text.otlpValue(body, 1)
	return b.openObject(view(bytes.Trim(text, `"`))), cause
}

// otlpLevel keeps the text and the number beside the level only where they say more than it does.
func (a *arena) otlpLevel(number uint64, text []byte) {
	levels := record.Levels()
	if number == 0 || number > uint64(severitiesPerLevel*len(levels)) {
		a.optional(record.Level, text)
		return
	}
	level := levels[(number-1)/severitiesPerLevel]
	a.member(record.Level, level)
	if len(text) > 0 && record.NormalLevel(view(text)) != level {
		a.member("severity_text", view(text))
	}
	if number%severitiesPerLevel != 1 {
		a.add(`"severity_number":`)
		*a = append(strconv.AppendUint(*a, number, 10), ',')
	}
}

func (a *arena) otlpID(name string, id []byte) {
	if len(bytes.TrimLeft(id, "\x00")) > 0 {
		a.quote(name)
		a.add(`:"`)
		*a = append(hex.AppendEncode(*a, id), '"', ',')
	}
}
