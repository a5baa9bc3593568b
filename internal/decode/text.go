package decode

import "strings"

// readText emits each line as a message or, unless verbatim, as the JSON object that it is.
func (r *reader) readText(verbatim bool) error {
	for {
		end := strings.IndexByte(r.in.unread, '\n')
		if end < 0 && r.in.more() {
			continue
		}
		number := r.in.line
		var err error
		switch {
		case end >= 0:
			err = r.textLine(number, r.in.take(end + 1)[:end], verbatim)
		case r.in.full():
			if err = r.in.skipLine(); err == nil {
				err = r.reject(number, tooLong)
			}
		case r.in.whole() && r.in.unread != "":
			return r.textLine(number, r.in.unread, verbatim)
		default:
			return r.in.failure()
		}
		if err != nil {
			return err
		}
	}
}

func (r *reader) textLine(number int, line string, verbatim bool) error {
	line = strings.TrimSuffix(line, "\r")
	if len(line) > MaxLineBytes {
		return r.reject(number, tooLong)
	}
	if verbatim {
		return r.acceptMessage(number, line, validText(line))
	}
	r.reset()
	message := r.cleanMessage(line)
	if strings.TrimSpace(message) == "" {
		return nil
	}
	switch isObject, limit := r.flattenWhole(message); {
	case limit != "":
		return r.reject(number, limit)
	case isObject:
		return r.acceptFields(number, line)
	}
	return r.acceptMessage(number, line, validText(message))
}
