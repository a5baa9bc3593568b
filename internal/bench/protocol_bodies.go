package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/go-faster/jx"
	"github.com/klauspost/compress/snappy"
	"google.golang.org/protobuf/encoding/protowire"
)

// stream is the lines of one service in one body. Shippers send those together.
type stream struct {
	service string
	lines   [][]byte
	times   []time.Time
}

func byService(lines []byte) ([]*stream, error) {
	streams := map[string]*stream{}
	for line := range bytes.Lines(lines) {
		var service string
		var at time.Time
		err := jx.DecodeBytes(line).ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
			switch string(key) {
			case "service":
				service, err = d.Str()
			case "timestamp":
				var raw jx.Raw
				if raw, err = d.Raw(); err == nil {
					err = at.UnmarshalJSON(raw)
				}
			default:
				err = d.Skip()
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if streams[service] == nil {
			streams[service] = &stream{service: service}
		}
		s := streams[service]
		s.lines, s.times = append(s.lines, bytes.TrimSpace(line)), append(s.times, at)
	}
	var sorted []*stream
	for _, service := range slices.Sorted(maps.Keys(streams)) {
		sorted = append(sorted, streams[service])
	}
	return sorted, nil
}

func bulkBody(lines []byte) (body []byte, _ error) {
	for line := range bytes.Lines(lines) {
		body = append(append(body, `{"create":{"_index":"logs"}}`+"\n"...), line...)
	}
	return body, nil
}

func lokiJSONBody(lines []byte) ([]byte, error) {
	streams, err := byService(lines)
	var request []any
	for _, s := range streams {
		var values [][2]string
		for i, line := range s.lines {
			values = append(values, [2]string{strconv.FormatInt(s.times[i].UnixNano(), 10), string(line)})
		}
		request = append(request, struct {
			Stream map[string]string `json:"stream"`
			Values [][2]string       `json:"values"`
		}{map[string]string{"service": s.service}, values})
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(map[string]any{"streams": request})
}

// proto is a protobuf message, to which each method appends the field with that number.
type proto []byte

func (p proto) bytes(number protowire.Number, value []byte) proto {
	return protowire.AppendBytes(protowire.AppendTag(p, number, protowire.BytesType), value)
}

func (p proto) varint(number protowire.Number, value int64) proto {
	return protowire.AppendVarint(protowire.AppendTag(p, number, protowire.VarintType), uint64(value))
}

func (p proto) fixed(number protowire.Number, bits uint64) proto {
	return protowire.AppendFixed64(protowire.AppendTag(p, number, protowire.Fixed64Type), bits)
}

func lokiBody(lines []byte) ([]byte, error) {
	streams, err := byService(lines)
	var request proto
	for _, s := range streams {
		entries := proto{}.bytes(1, fmt.Appendf(nil, "{service=%q}", s.service))
		for i, at := range s.times {
			entries = entries.bytes(2, proto{}.bytes(1, proto{}.varint(1, at.Unix()).varint(2, int64(at.Nanosecond()))).bytes(2, s.lines[i]))
		}
		request = request.bytes(1, entries)
	}
	return snappy.Encode(nil, request), err
}

// otlpBody makes each line's message the body, its level the severity, and its other keys attributes.
func otlpBody(lines []byte) ([]byte, error) {
	streams, err := byService(lines)
	var request, scope, record proto
	for _, s := range streams {
		scope = scope[:0]
		for i, line := range s.lines {
			record = record[:0].fixed(1, uint64(s.times[i].UnixNano()))
			if err := jx.DecodeBytes(line).ObjBytes(record.otlpMember); err != nil {
				return nil, err
			}
			scope = scope.bytes(2, record)
		}
		name := proto{}.bytes(1, []byte("service.name")).bytes(2, proto{}.bytes(1, []byte(s.service)))
		request = request.bytes(1, proto{}.bytes(1, proto{}.bytes(1, name)).bytes(2, scope))
	}
	return request, err
}

func (p *proto) otlpMember(d *jx.Decoder, key []byte) error {
	if string(key) == "level" {
		level, err := d.StrBytes()
		*p = p.bytes(3, level)
		return err
	}
	value, err := otlpValue(d)
	switch string(key) {
	case "timestamp", "service":
	case "message":
		*p = p.bytes(5, value)
	default:
		*p = p.bytes(6, proto{}.bytes(1, key).bytes(2, value))
	}
	return err
}

// otlpValue is the AnyValue for the next JSON value.
func otlpValue(d *jx.Decoder) (value proto, err error) {
	var items proto
	switch d.Next() {
	case jx.String:
		text, err := d.StrBytes()
		return value.bytes(1, text), err
	case jx.Bool:
		truth, err := d.Bool()
		return value.varint(2, int64(protowire.EncodeBool(truth))), err
	case jx.Number:
		number, err := d.Float64()
		if number == math.Trunc(number) {
			return value.varint(3, int64(number)), err
		}
		return value.fixed(4, math.Float64bits(number)), err
	case jx.Array:
		err := d.Arr(func(d *jx.Decoder) error {
			item, err := otlpValue(d)
			items = items.bytes(1, item)
			return err
		})
		return value.bytes(5, items), err
	case jx.Object:
		err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
			item, err := otlpValue(d)
			items = items.bytes(1, proto{}.bytes(1, key).bytes(2, item))
			return err
		})
		return value.bytes(6, items), err
	}
	return nil, d.Skip()
}
