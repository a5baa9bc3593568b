package decode

import (
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// WrappedKey says that a line's message is text for the presets to read, if it is true and last in a line that
// starts with its message. The other keys were put around it, as by a container's runtime.
const WrappedKey = "_text"

func isWrapped(fields []record.Field) bool {
	last := len(fields) - 1
	return last > 0 && fields[last].Bool && fields[last].Name == WrappedKey && fields[0].Name == record.Message && fields[0].Kind == record.String
}

func (r *reader) acceptWrapped(number int, raw string) error {
	r.fields = r.fields[:len(r.fields)-1]
	message := r.cleanMessage(r.fields[0].Text)
	if r.opts.Presets == nil || strings.HasPrefix(strings.TrimSpace(message), "{") {
		r.build(number, &r.line.Record)
		return r.accept(number, raw)
	}
	r.wrapper, r.fields = append(r.wrapper, r.fields[1:]...), r.fields[:0]
	defer func() { r.wrapper = r.wrapper[:0] }()
	return r.acceptText(number, raw, message)
}
