package decode

import (
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/logbay/logbay/internal/fault"
)

// A protobuf tag is a field's number, shifted by three bits, and one of these.
const (
	varint    = uint64(protowire.VarintType)
	fixed64   = uint64(protowire.Fixed64Type)
	delimited = uint64(protowire.BytesType)
)

// protoFields steps through the fields of a protobuf message, without a copy.
type protoFields struct {
	rest []byte
	tag  uint64
	// The field's value is in bits or in bytes, as its tag says.
	bits  uint64
	bytes []byte
	// broken is set if the fields ended before the message did.
	broken bool
}

func (p *protoFields) next() bool {
	if len(p.rest) == 0 {
		return false
	}
	if p.nextShort() {
		return true
	}
	number, kind, n := protowire.ConsumeTag(p.rest)
	if n > 0 {
		p.tag, p.rest = protowire.EncodeTag(number, kind), p.rest[n:]
		switch kind {
		case protowire.BytesType:
			p.bytes, n = protowire.ConsumeBytes(p.rest)
		case protowire.VarintType:
			p.bits, n = protowire.ConsumeVarint(p.rest)
		case protowire.Fixed64Type:
			p.bits, n = protowire.ConsumeFixed64(p.rest)
		default:
			n = protowire.ConsumeFieldValue(number, kind, p.rest)
		}
	}
	if p.broken = n < 0; p.broken {
		return false
	}
	p.rest = p.rest[n:]
	return true
}

// nextShort takes a field of bytes whose tag and length have one byte each, as nearly all do.
func (p *protoFields) nextShort() bool {
	rest := p.rest
	if len(rest) < 2 || rest[0]|rest[1] >= 0x80 || rest[0] < 1<<3 || uint64(rest[0]&7) != delimited || len(rest)-2 < int(rest[1]) {
		return false
	}
	end := 2 + int(rest[1])
	p.tag, p.bytes, p.rest = uint64(rest[0]), rest[2:end], rest[end:]
	return true
}

// protoPair returns a message's first two fields, which hold bytes: a name and a value, as a rule.
func protoPair(message []byte) (first, second []byte, ok bool) {
	fields := protoFields{rest: message}
	for fields.next() {
		switch fields.tag {
		case 1<<3 | delimited:
			first = fields.bytes
		case 2<<3 | delimited:
			second = fields.bytes
		}
	}
	return first, second, !fields.broken
}

// protoList calls item for each value of the repeated field with that number.
func protoList(message []byte, number uint64, item func([]byte) error) error {
	fields := protoFields{rest: message}
	for fields.next() {
		if fields.tag != number<<3|delimited {
			continue
		}
		if err := item(fields.bytes); err != nil {
			return err
		}
	}
	if fields.broken {
		return notProtobuf()
	}
	return nil
}

// protoGroup reads a message whose field 1 holds what the items in its field 2 share.
func protoGroup(message []byte, head, item func([]byte) error) error {
	shared, _, _ := protoPair(message) // protoList reports a broken message
	if err := head(shared); err != nil {
		return err
	}
	return protoList(message, 2, item)
}

func notProtobuf() error {
	return fault.New(fault.Invalid, "The body is cut off, or is not this protocol's protobuf. If it is JSON, send it as application/json.")
}
