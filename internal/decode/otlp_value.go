package decode

import (
	"encoding/base64"
	"math"
	"strconv"
)

// The tags of OTLP's AnyValue, and that of an item in its arrays and maps.
const (
	otlpNothing = 0
	otlpString  = 1<<3 | delimited
	otlpBool    = 2<<3 | varint
	otlpInt     = 3<<3 | varint
	otlpDouble  = 4<<3 | fixed64
	otlpArray   = 5<<3 | delimited
	otlpMap     = 6<<3 | delimited
	otlpBytes   = 7<<3 | delimited

	otlpItem = 1<<3 | delimited
)

// otlpChoice returns the one field of an AnyValue that counts.
func otlpChoice(value []byte) (chosen protoFields) {
	fields := protoFields{rest: value}
	for fields.next() {
		switch fields.tag {
		case otlpString, otlpBool, otlpInt, otlpDouble, otlpArray, otlpMap, otlpBytes:
			chosen = fields
		}
	}
	chosen.broken = fields.broken
	return chosen
}

// cause is that of rejecting the line, or else empty. The functions below return the same.
func (p *protoFields) cause() string {
	if p.broken {
		return malformedLine
	}
	return ""
}

// otlpMembers appends, as JSON members, the KeyValues that message holds under tag.
func (a *arena) otlpMembers(message []byte, tag uint64, depth int) (cause string) {
	fields := protoFields{rest: message}
	for fields.next() {
		if fields.tag != tag {
			continue
		}
		key, value, ok := protoPair(fields.bytes)
		if !ok {
			return malformedLine
		}
		a.quote(view(key))
		*a = append(*a, ':')
		if cause := a.otlpValue(value, depth); cause != "" {
			return cause
		}
		*a = append(*a, ',')
	}
	return fields.cause()
}

// otlpValue appends an AnyValue as JSON.
func (a *arena) otlpValue(message []byte, depth int) (cause string) {
	value := otlpChoice(message)
	switch {
	case value.broken:
		return malformedLine
	case depth > MaxDepth:
		return tooDeep
	}
	switch value.tag {
	case otlpString:
		a.quote(view(value.bytes))
	case otlpBool:
		*a = strconv.AppendBool(*a, value.bits != 0)
	case otlpInt:
		*a = strconv.AppendInt(*a, int64(value.bits), 10)
	case otlpDouble:
		a.double(math.Float64frombits(value.bits))
	case otlpBytes:
		*a = append(base64.StdEncoding.AppendEncode(append(*a, '"'), value.bytes), '"')
	case otlpMap:
		*a = append(*a, '{')
		cause = a.otlpMembers(value.bytes, otlpItem, depth+1)
		a.closeList('}')
	case otlpArray:
		*a = append(*a, '[')
		items := protoFields{rest: value.bytes}
		for cause == "" && items.next() {
			if items.tag == otlpItem {
				cause = a.otlpValue(items.bytes, depth+1)
				*a = append(*a, ',')
			}
		}
		if a.closeList(']'); items.broken {
			return malformedLine
		}
	default:
		a.add("null")
	}
	return cause
}

func (a *arena) double(number float64) {
	format := byte('f')
	switch size := math.Abs(number); {
	case math.IsNaN(number):
		a.add(`"NaN"`)
	case math.IsInf(number, 1):
		a.add(`"Infinity"`)
	case math.IsInf(number, -1):
		a.add(`"-Infinity"`)
	case size != 0 && (size < 1e-6 || size >= 1e15):
		format = 'e'
		fallthrough
	default:
		*a = strconv.AppendFloat(*a, number, format, -1, 64)
	}
}
