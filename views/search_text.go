package views

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/syntax"
)

// logText is a value made ready to show: cut to length, highlighted, and with nothing hidden in it.
type logText struct {
	parts []syntax.Part
	// omitted is the number of bytes that were cut off.
	omitted int
}

func newLogText(highlighter *syntax.Highlighter, field, text string, limit int) logText {
	shown, omitted := cutText(text, limit)
	parts := highlighter.Split(field, shown)
	for i := range parts {
		parts[i].Text = visible(parts[i].Text)
	}
	return logText{parts, omitted}
}

func (t logText) hasMatch() bool { return len(t.parts) > 1 || t.parts[0].Match }

// cutText keeps at most limit bytes, and whole characters.
func cutText(text string, limit int) (kept string, omitted int) {
	if len(text) <= limit {
		return text, 0
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit], len(text) - limit
}

// visible spells out control characters, which a browser would hide, and the marks that reorder text,
// with which a line could pass for another.
func visible(text string) string {
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if isHidden(r) {
			fmt.Fprintf(&out, "‹U+%04X›", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isHidden(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r)
}

// shortName is a name or label for a place that has room for a few words.
func shortName(text string) string {
	kept, omitted := cutText(text, 200)
	if omitted > 0 {
		kept += "…"
	}
	return visible(kept)
}
