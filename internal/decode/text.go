package decode

import "strings"

// readText emits each entry: a JSON object, or a line with those that continue it. If verbatim, every line is a message.
func (r *reader) readText(verbatim bool) error {
	var entries Entries
	// open is the length of the entry that starts the window, with its line feed. The next line may still join it.
	open := 0
	for {
		rest := r.in.unread[open:]
		line, _, whole := strings.Cut(rest, "\n")
		if !whole && r.in.more() {
			continue
		}
		var err error
		switch length := min(len(line)+1, len(rest)); {
		case whole || r.in.whole() && line != "" && !r.in.full():
			if verbatim || !entries.Continues(line) {
				err, open = r.takeEntry(open, verbatim), 0
			}
			if open += length; err == nil && entries.closed() {
				err, open = r.takeEntry(open, verbatim), 0
			}
		case r.in.full() && open > 0:
			err, open = r.takeEntry(open, verbatim), 0
		case r.in.full():
			entries = Entries{}
			number := r.in.line
			if err = r.in.skipLine(); err == nil {
				err = r.reject(number, view(r.in.skipped), tooLong)
			}
		case r.in.whole():
			return r.takeEntry(open, verbatim)
		default:
			return r.in.failure() // the open entry may lack lines, and a repeat must find it as it was stored
		}
		if err != nil {
			return err
		}
	}
}

// takeEntry emits the first bytes of the window.
func (r *reader) takeEntry(length int, verbatim bool) error {
	if length == 0 {
		return nil
	}
	number := r.in.line
	entry := strings.TrimSuffix(r.in.take(length), "\n")
	if verbatim || strings.IndexByte(entry, '\n') < 0 {
		return r.textLine(number, entry, verbatim)
	}
	// Blank lines count only between others.
	start := strings.LastIndexByte(entry[:len(entry)-len(strings.TrimLeft(entry, jsonSpace))], '\n') + 1
	end := max(start, len(strings.TrimRight(entry, jsonSpace)))
	if rest := strings.IndexByte(entry[end:], '\n'); rest >= 0 {
		entry = entry[:end+rest]
	}
	return r.textLine(number+strings.Count(entry[:start], "\n"), entry[start:], verbatim)
}

func (r *reader) textLine(number int, line string, verbatim bool) error {
	line = strings.TrimSuffix(line, "\r")
	if len(line) > MaxLineBytes {
		return r.reject(number, line, tooLong)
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
		return r.reject(number, line, limit)
	case isObject:
		return r.acceptFields(number, line)
	}
	return r.acceptText(number, line, validText(strings.ReplaceAll(message, "\r\n", "\n")))
}
