package views

import (
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/syntax"
)

const (
	// A root cause comes last, so this much of a stack trace is looked through, however little is shown.
	stackBytes = 128 << 10
	// The frames of each run that stay in sight.
	rowFrames, openedFrames = 1, 3
)

// longText is a value that may hold stack traces, in passages of which some are folded.
type longText struct {
	passages []passage
	// omitted is the number of bytes that were cut off.
	omitted int
}

// passage is folded if frames is above zero.
type passage struct {
	logText
	frames int
}

// newRowText keeps only the number of the folded frames.
func newRowText(highlighter *syntax.Highlighter, field, text string) longText {
	return newLongText(highlighter, field, text, rowFrames, rowMessageBytes, false)
}

// newOpenedText indents JSON, and keeps the folded frames for whoever unfolds them.
func newOpenedText(highlighter *syntax.Highlighter, field, text string, limit int) longText {
	if limit < lineValueBytes { // the line's budget is spent
		shown := newLogText(highlighter, field, text, limit)
		return longText{[]passage{{logText: shown}}, shown.omitted}
	}
	return newLongText(highlighter, field, indentJSON(text), openedFrames, limit, true)
}

// newLongText leaves at most limit bytes in sight.
func newLongText(highlighter *syntax.Highlighter, field, text string, innermost, limit int, unfolds bool) longText {
	scanned, _ := cutText(text, stackBytes)
	unseen := limit // frames that match use up the limit too, and looking for more would be wasted
	stretches := foldStacks(scanned, innermost, func(frame string) bool {
		wanted := unseen > 0 && newLogText(highlighter, field, frame, limit).hasMatch()
		if wanted {
			unseen -= len(frame)
		}
		return wanted
	})
	long := longText{omitted: len(text)}
	for i, stretch := range stretches {
		long.omitted -= len(stretch.text)
		if i < len(stretches)-1 { // each passage is a block, which ends its own line
			stretch.text = strings.TrimRight(stretch.text, "\r\n")
		}
		next := passage{frames: stretch.frames}
		if stretch.frames == 0 {
			next.logText = newLogText(highlighter, field, stretch.text, limit)
			limit -= len(stretch.text)
		} else if unfolds {
			next.logText = newLogText(highlighter, field, stretch.text, stackBytes)
		}
		long.passages, long.omitted = append(long.passages, next), long.omitted+next.omitted
		if limit <= 0 {
			break
		}
	}
	return long
}

func (t longText) hasFold() bool {
	return slices.ContainsFunc(t.passages, func(p passage) bool { return p.frames > 0 })
}

func (t longText) size() (bytes int) {
	for _, passage := range t.passages {
		for _, part := range passage.parts {
			bytes += len(part.Text)
		}
	}
	return bytes
}
