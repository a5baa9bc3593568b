package decode

import (
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// takeMessage moves the first usable value into the message. An empty one is used only if
// there is no other.
func (b *builder) takeMessage() string {
	source, message := -1, ""
	for _, c := range b.candidates[messageColumn] {
		text, ok := b.messageText(&b.fields[c.field])
		if ok && (source < 0 || text != "") {
			source, message = c.field, text
		}
		if message != "" {
			break
		}
	}
	if source >= 0 {
		b.fates[source] = moved
	}
	return message
}

func (b *builder) messageText(field *record.Field) (string, bool) {
	if field.Kind != record.Array {
		return b.arena.text(&field.Value), true
	}
	if field.Name != "MESSAGE" {
		return "", false
	}
	// The journal writes a message with control characters or invalid UTF-8 as an array of bytes.
	start := len(b.arena)
	for digits := range strings.SplitSeq(field.Text[1:len(field.Text)-1], ",") {
		code, err := strconv.ParseUint(digits, 10, 8)
		if err != nil {
			return "", false
		}
		b.arena = append(b.arena, byte(code))
	}
	return validText(b.arena.since(start)), true
}

// cleanMessage removes colour codes and a final newline.
func (b *builder) cleanMessage(text string) string {
	if strings.IndexByte(text, '\x1b') >= 0 {
		text = b.withoutColours(text)
	}
	if line, found := strings.CutSuffix(text, "\n"); found {
		return strings.TrimSuffix(line, "\r")
	}
	return text
}

func (b *builder) withoutColours(text string) string {
	const introducer = "\x1b["
	start := len(b.arena)
	for {
		before, after, found := strings.Cut(text, introducer)
		b.arena.add(before)
		if !found {
			return b.arena.since(start)
		}
		// grep and gcc follow each colour with K, which clears the rest of the row.
		if rest := strings.TrimLeft(after, "0123456789;:"); rest != "" && (rest[0] == 'm' || rest[0] == 'K') {
			text = rest[1:]
		} else {
			b.arena.add(introducer)
			text = after
		}
	}
}
