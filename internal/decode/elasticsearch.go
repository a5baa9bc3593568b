package decode

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
)

// BulkAction is what an item of an Elasticsearch _bulk request asks for.
type BulkAction uint8

// The actions. The first two append a line, and the others are rejected.
const (
	BulkIndex BulkAction = iota
	BulkCreate
	BulkUpdate
	BulkDelete
)

func (a BulkAction) String() string { return [...]string{"index", "create", "update", "delete"}[a] }

const onlyAppends = "Logbay only appends lines, and cannot update or delete one. Use the action index or create."

// Bulk reads the body of one _bulk request.
type Bulk struct {
	// Actions holds those of the items, in order. A line's Number is its item's, from 1.
	Actions []BulkAction
}

// Read calls emit for each item, as the function Read does for each line.
func (k *Bulk) Read(body io.Reader, opts Options, emit func(*Line) error) ([]string, error) {
	return readBatch(body, withRsyslogKeys(opts), emit, k.walk)
}

// ReadDocument reads the body of a call that sends Elasticsearch a single document.
func ReadDocument(body io.Reader, opts Options, emit func(*Line) error) ([]string, error) {
	return readBatch(body, withRsyslogKeys(opts), emit, func(b *batch, body []byte) error { return b.next(body, (*batch).document) })
}

func (k *Bulk) walk(b *batch, body []byte) error {
	k.Actions = k.Actions[:0]
	var action BulkAction
	var line, previous []byte
	for len(body) > 0 {
		line, body, _ = bytes.Cut(body, []byte("\n"))
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		if !bytes.Equal(line, previous) {
			var known bool
			if action, known = bulkAction(view(line)); !known {
				return fault.New(fault.Invalid, `Item %d does not start with an action, such as {"create":{}}, on a line of its own.`, b.number+1)
			}
		}
		k.Actions, previous = append(k.Actions, action), line
		if action != BulkDelete {
			line, body, _ = bytes.Cut(body, []byte("\n"))
		}
		read := (*batch).document
		if action >= BulkUpdate {
			read = func(b *batch, _ []byte) error { return b.refuse(nil, onlyAppends) }
		}
		if err := b.next(line, read); err != nil {
			return err
		}
	}
	return nil
}

// bulkAction reads only the action's name, as the token decides the table and ids are Logbay's own.
func bulkAction(line string) (BulkAction, bool) {
	key, opens := strings.CutPrefix(line, "{")
	key, quoted := strings.CutPrefix(strings.TrimSpace(key), `"`)
	key, rest, _ := strings.Cut(key, `"`)
	for action := range BulkDelete + 1 {
		if key == action.String() {
			return action, opens && quoted && strings.HasPrefix(strings.TrimLeft(rest, " \t:"), "{") && strings.HasSuffix(rest, "}")
		}
	}
	return 0, false
}

func (b *batch) document(source []byte) error {
	source = bytes.TrimSpace(source)
	b.reset()
	if isObject, limit := b.flattenWhole(view(source)); !isObject {
		return b.refuse(source, cmp.Or(limit, "The document is not one valid JSON object."))
	}
	return b.acceptFields(b.number, view(source))
}

// withRsyslogKeys adds the names for the time and the host in omelasticsearch's default document.
func withRsyslogKeys(opts Options) Options {
	keys := map[string][]string{}
	maps.Copy(keys, opts.CoreKeys)
	for column, key := range map[string]string{record.Timestamp: "timereported", record.Host: "fromhost"} {
		keys[column] = append(slices.Clip(record.SourceKeys(column, opts.CoreKeys)), key)
	}
	opts.CoreKeys = keys
	return opts
}
