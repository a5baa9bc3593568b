package decode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-faster/jx"

	"github.com/logbay/logbay/internal/fault"
)

// jsonGroup reads an object whose member headKey holds what the items of its array listKey share.
// The head is read first, wherever it stands, and is nil if there is none.
func jsonGroup(d *jx.Decoder, headKey, listKey string, head func([]byte) error, item func(*jx.Decoder) error) error {
	var hasHead, hasList bool
	var strange string
	var waiting []byte
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch hasList = hasList || isKey(key, listKey); {
		case d.Next() == jx.Null:
			return d.Skip()
		case isKey(key, headKey):
			hasHead = true
			return withRaw(d, head)
		case isKey(key, listKey) && (hasHead || headKey == ""):
			return d.Arr(item)
		case isKey(key, listKey) && waiting == nil:
			waiting, err = d.Raw()
			return err
		case isKey(key, listKey):
			return errors.New("a list is given twice")
		case d.Next() == jx.Array || headKey == "":
			strange = string(key)
		}
		return d.Skip()
	})
	if err == nil && !hasList && strange != "" {
		// Unknown keys are ignored, but not where they seem to hold the lines.
		return fmt.Errorf("%q stands in place of %q", strange, listKey)
	}
	if err == nil && waiting != nil && !hasHead {
		err = head(nil)
	}
	if err != nil || waiting == nil {
		return err
	}
	return jx.DecodeBytes(waiting).Arr(item)
}

// jsonRequest reads a whole body, which is an object with one array.
func (b *batch) jsonRequest(body []byte, listKey string, item func(*jx.Decoder) error) error {
	d := jx.DecodeBytes(body)
	err := jsonGroup(d, "", listKey, nil, item)
	if err == nil && d.Skip() != io.EOF { //nolint:errorlint // a wrapped EOF is a value that was cut off
		err = errors.New("more follows the object")
	}
	// After the weighing the body is known to be sound, and an error is the writer's.
	if _, isWorded := errors.AsType[*fault.Error](err); err == nil || isWorded || !b.weighing {
		return err
	}
	return fault.New(fault.Invalid, "The body is not one JSON object with an array %q, as this protocol has it (%.200s).", listKey, gist(err))
}

// gist is the innermost error, without the path that led to it.
func gist(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func withRaw(d *jx.Decoder, use func([]byte) error) error {
	raw, err := d.Raw()
	if err != nil {
		return err
	}
	return use(raw)
}

// isKey reports whether key is name, which is in camel case, or its spelling in a .proto file.
func isKey(key []byte, name string) bool {
	return name != "" && (view(key) == name || bytes.IndexByte(key, '_') > 0 && strings.EqualFold(strings.ReplaceAll(view(key), "_", ""), name))
}

// nextJSON is next for the items of a JSON array.
func (b *batch) nextJSON(read func(*batch, []byte) error) func(*jx.Decoder) error {
	next := func(source []byte) error { return b.next(source, read) }
	return func(d *jx.Decoder) error { return withRaw(d, next) }
}
