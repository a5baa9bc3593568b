package follow

import (
	"bytes"
	"errors"
	"time"

	"github.com/go-faster/jx"
)

// containerLine is one line of a file that Docker or a CRI runtime has written. It is valid until the next is parsed.
type containerLine struct {
	time     time.Time
	isStderr bool
	// text has no line feed. If partial is set, the stream's next line goes on with it.
	text    []byte
	partial bool
	// attributes is Docker's object of labels, if there is one.
	attributes []byte
}

var errNotDocker = errors.New("not a key that Docker writes")

type containerReader struct {
	json jx.Decoder
	text []byte
}

func (r *containerReader) parse(raw []byte) (line containerLine, ok bool) {
	if bytes.HasPrefix(raw, []byte("{")) {
		return r.parseDocker(raw)
	}
	space := []byte(" ")
	stamp, rest, _ := bytes.Cut(raw, space)
	stream, rest, _ := bytes.Cut(rest, space)
	tags, text, _ := bytes.Cut(rest, space)
	tag, _, _ := bytes.Cut(tags, []byte(":"))
	line.text, line.partial = text, string(tag) == "P"
	return line, (line.partial || string(tag) == "F") && line.setStream(stream) && line.time.UnmarshalText(stamp) == nil
}

// parseDocker refuses an object with any other key, which is some program's own and must keep all that it has.
func (r *containerReader) parseDocker(raw []byte) (line containerLine, ok bool) {
	var hasText, hasStream bool
	r.json.ResetBytes(raw)
	err := r.json.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		var value []byte
		switch string(key) {
		case "log":
			r.text, err = d.StrAppend(r.text[:0])
			hasText = true
		case "stream":
			value, err = d.StrBytes()
			hasStream = line.setStream(value)
		case "time":
			if value, err = d.StrBytes(); err == nil {
				err = line.time.UnmarshalText(value)
			}
		case "attrs":
			line.attributes, err = d.Raw()
		default:
			err = errNotDocker
		}
		return err
	})
	text, whole := bytes.CutSuffix(r.text, []byte("\n"))
	line.text, line.partial = text, !whole
	return line, err == nil && hasText && hasStream && !line.time.IsZero() && r.json.Next() == jx.Invalid
}

func (l *containerLine) setStream(name []byte) bool {
	l.isStderr = string(name) == "stderr"
	return l.isStderr || string(name) == "stdout"
}
