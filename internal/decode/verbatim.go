package decode

import (
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// verbatimKey, true and last in a line, says that its message has been read once and must stay as it is.
const verbatimKey = "_verbatim"

// KeepMessage marks a stored line, if need be, so that its message comes back the same when it is sent in again.
func KeepMessage(r *record.Record) {
	text := r.Message
	if strings.HasPrefix(strings.TrimSpace(text), "{") || strings.HasSuffix(text, "\n") || strings.Contains(text, "\x1b") || isVerbatim(r.Fields) {
		r.Fields = append(r.Fields, record.Field{Name: verbatimKey, Value: record.Value{Kind: record.Bool, Bool: true}})
	}
}

func isVerbatim(fields []record.Field) bool {
	last := len(fields) - 1
	return last >= 0 && fields[last].Bool && fields[last].Name == verbatimKey
}
