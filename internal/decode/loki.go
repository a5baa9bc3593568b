package decode

import (
	"bytes"
	"cmp"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-faster/jx"

	"github.com/logbay/logbay/internal/record"
)

// The tag of an entry's metadata, which follows its time and its line, and those of protobuf's Timestamp.
const (
	lokiMetadata = 3<<3 | delimited

	timestampSeconds = 1<<3 | varint
	timestampNanos   = 2<<3 | varint
)

const (
	badLabels = `Write a stream's labels as {app="web", env="prod"}, or in JSON as an object.`
	badEntry  = `The entry is not ["Unix nanoseconds", "line"], with or without an object of metadata after them.`
)

// ReadLoki reads a Loki PushRequest in protobuf, once its snappy has been undone.
func ReadLoki(body io.Reader, opts Options, emit func(*Line) error) ([]string, error) {
	return readBatch(body, opts, emit, func(b *batch, request []byte) error {
		labels := b.lokiStream((*arena).lokiLabels, opts.DefaultDomain)
		entry := func(source []byte) error { return b.next(source, (*batch).lokiEntry) }
		return protoList(request, 1, func(stream []byte) error { return protoGroup(stream, labels, entry) })
	})
}

// ReadLokiJSON reads a Loki push in JSON.
func ReadLokiJSON(body io.Reader, opts Options, emit func(*Line) error) ([]string, error) {
	return readBatch(body, opts, emit, func(b *batch, request []byte) error {
		labels, entry := b.lokiStream((*arena).splice, opts.DefaultDomain), b.nextJSON((*batch).lokiJSONEntry)
		return b.jsonRequest(request, "streams", func(d *jx.Decoder) error { return jsonGroup(d, "stream", "values", labels, entry) })
	})
}

// lokiStream returns what starts a stream. Loki's own labels for an application give the domain of lines that name none.
func (b *batch) lokiStream(appendLabels func(*arena, []byte) bool, defaultDomain string) func([]byte) error {
	return func(labels []byte) error {
		if len(labels) > MaxLineBytes {
			return badShared(tooLong)
		}
		if b.outer = b.outer[:0]; !appendLabels(&b.outer, bytes.TrimSpace(labels)) {
			return badShared(badLabels)
		}
		if b.weighing {
			return nil
		}
		b.openObject("")
		b.object = append(b.object, b.outer...)
		b.object.closeList('}')
		b.flatten(view(b.object)) // labels that are past a limit get each line rejected
		domain := cmp.Or(b.textOf("service_name"), b.textOf("container"), b.textOf("job"), defaultDomain)
		if domain != b.opts.DefaultDomain {
			b.opts.DefaultDomain = validText(strings.Clone(domain))
		}
		return nil
	}
}

func (f *flattener) textOf(name string) string {
	for i := range f.fields {
		if f.fields[i].Name == name {
			return f.fields[i].Text
		}
	}
	return ""
}

// lokiLabels appends, as JSON members, labels that are written as in a Prometheus selector.
func (a *arena) lokiLabels(labels []byte) bool {
	rest, opens := strings.CutPrefix(view(labels), "{")
	for opens {
		if rest = strings.TrimLeft(rest, ", "); rest == "}" {
			return true
		}
		name, after, isQuoted := cutQuoted(rest)
		if !isQuoted {
			end := max(0, strings.IndexAny(rest, "= "))
			name, after = rest[:end], rest[end:]
		}
		after, assigns := strings.CutPrefix(strings.TrimLeft(after, " "), "=")
		value, after, isQuoted := cutQuoted(strings.TrimLeft(after, " "))
		if name == "" || !assigns || !isQuoted {
			return false
		}
		a.member(name, value)
		rest = after
	}
	return len(labels) == 0
}

func cutQuoted(text string) (value, rest string, ok bool) {
	quoted, err := strconv.QuotedPrefix(text)
	if err != nil {
		return "", text, false
	}
	value, err = strconv.Unquote(quoted)
	return value, text[len(quoted):], err == nil
}

// splice appends the members of valid JSON, which must be an object if it is anything.
func (a *arena) splice(object []byte) bool {
	if len(object) == 0 || view(object) == "null" {
		return true
	}
	if object[0] != '{' {
		return false
	}
	if members := bytes.TrimSpace(object[1 : len(object)-1]); len(members) > 0 {
		*a = append(append(*a, members...), ',')
	}
	return true
}

func (b *batch) lokiEntry(source []byte) error {
	stamp, line, ok := protoPair(source)
	rest := b.openObject(view(line))
	var seconds, nanos uint64
	fields := protoFields{rest: stamp}
	for fields.next() {
		switch fields.tag {
		case timestampSeconds:
			seconds = fields.bits
		case timestampNanos:
			nanos = fields.bits
		}
	}
	if at := time.Unix(int64(seconds), int64(nanos)); seconds < 1<<33 && nanos < uint64(time.Second) {
		b.object.timestamp(uint64(at.UnixNano()))
	} else if !at.IsZero() {
		b.object.member(record.Timestamp, at.UTC().Format(time.RFC3339Nano)) // to be kept as a time that is not believed
	}
	ok = ok && !fields.broken
	for fields = (protoFields{rest: source}); ok && fields.next(); {
		if fields.tag == lokiMetadata {
			var name, value []byte
			name, value, ok = protoPair(fields.bytes)
			b.object.member(view(name), view(value))
		}
	}
	if !ok {
		return b.refuse(nil, malformedLine)
	}
	return b.closeObject(rest)
}

// lokiJSONEntry takes valid JSON, whose strings then go into the line as they are.
func (b *batch) lokiJSONEntry(source []byte) error {
	var parts [3][]byte
	count := 0
	b.json.ResetBytes(source)
	err := b.json.Arr(func(d *jx.Decoder) error {
		part, err := d.Raw()
		if count++; count <= len(parts) {
			parts[count-1] = bytes.TrimSpace(part)
		}
		return err
	})
	if err != nil || count < 2 || count > len(parts) || parts[1][0] != '"' {
		return b.refuse(nil, badEntry)
	}
	rest := b.openObject("")
	b.object.join(`"`+record.Message+`":`, view(parts[1]), `,"`+record.Timestamp+`":`, view(parts[0]), ",")
	if !b.object.splice(parts[2]) {
		return b.refuse(nil, badEntry)
	}
	return b.closeObject(rest)
}
