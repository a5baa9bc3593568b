package decode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/record"
)

const malformedLine = "The line is malformed. Check the shipper's version and settings."

// quote appends text as a JSON string. Invalid UTF-8 is left for the flattener to replace.
func (a *arena) quote(text string) {
	*a = append(*a, '"')
	for {
		end := plainEnd(text, 0)
		if a.add(text[:end]); end == len(text) {
			break
		}
		switch c := text[end]; {
		case c == '"': // a line of JSON is full of these
			*a = append(*a, '\\', c)
		case c >= utf8.RuneSelf:
			*a = append(*a, c)
		default:
			a.addRune(rune(c), true)
		}
		text = text[end+1:]
	}
	*a = append(*a, '"')
}

// member appends a member of a JSON object. Each is followed by a comma, so that lists of them can be joined.
func (a *arena) member(name, text string) {
	a.quote(name)
	*a = append(*a, ':')
	a.quote(text)
	*a = append(*a, ',')
}

// optional is member for a value that is absent when it is empty.
func (a *arena) optional(name string, text []byte) {
	if len(text) > 0 {
		a.member(name, view(text))
	}
}

func (a *arena) timestamp(nanos uint64) {
	if nanos != 0 {
		a.add(`"` + record.Timestamp + `":`)
		*a = append(strconv.AppendUint(*a, nanos, 10), ',')
	}
}

// closeList ends an object or an array, in place of the comma after its last item.
func (a *arena) closeList(bracket byte) {
	*a = append((*a)[:len(strings.TrimSuffix(view(*a), ","))], bracket)
}

// openObject starts a line. It returns where the members after the message start.
func (b *batch) openObject(message string) (rest int) {
	b.reset()
	if b.object = append(b.object[:0], '{'); message != "" {
		b.object.member(record.Message, message)
		b.fields = append(b.fields, record.Field{Name: record.Message, Value: record.Text(validText(message))})
	}
	return len(b.object)
}

// closeObject adds the shared members to the line, and emits it. Of two with one name, the earlier keeps it.
func (b *batch) closeObject(rest int) error {
	b.object = append(append(b.object, b.inner...), b.outer...)
	b.object.closeList('}')
	if len(b.object) > MaxLineBytes {
		return b.refuse(nil, tooLong)
	}
	if len(b.object) > rest {
		// The message is a field already, and is often most of the line, so the object is read as if it began after it.
		before := b.object[rest-1]
		b.object[rest-1] = '{'
		ok := b.flatten(view(b.object[rest-1:]))
		if b.object[rest-1] = before; !ok {
			return b.refuse(b.object, cmp.Or(b.limit, malformedLine))
		}
	}
	b.build(b.number, &b.line.Record)
	b.dropEchoes(&b.line.Record)
	return b.accept(b.number, view(b.object))
}

// dropEchoes removes the displaced fields that only repeat what took their name. Shippers
// often copy a line's time, level and labels from the line, which is then unwrapped.
func (b *builder) dropEchoes(rec *record.Record) {
	firstDisplaced := len(rec.Fields)
	for _, fate := range b.fates {
		if fate == displaced {
			firstDisplaced--
		}
	}
	if len(rec.Fields)-firstDisplaced > fewNames {
		return // each would be looked for in all the others
	}
	left := slices.DeleteFunc(rec.Fields[firstDisplaced:], func(field record.Field) bool {
		switch name := strings.TrimPrefix(field.Name, "original."); name {
		case record.Timestamp:
			at, ok := record.ParseTime(b.arena.text(&field.Value), b.opts.Zone)
			return ok && at.UnixNano() == rec.Time
		case record.Level:
			return record.NormalLevel(b.arena.text(&field.Value)) == rec.Level
		default:
			return slices.Contains(rec.Fields[:firstDisplaced], record.Field{Name: name, Value: field.Value})
		}
	})
	rec.Fields = rec.Fields[:firstDisplaced+len(left)]
}
