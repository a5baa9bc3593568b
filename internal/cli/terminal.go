package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// terminal returns the descriptor of stream, if that is a terminal.
func terminal(stream any) (fd int, ok bool) {
	file, isFile := stream.(*os.File)
	if !isFile {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func isTerminal(stream any) bool {
	_, ok := terminal(stream)
	return ok
}

// newProgressBar counts bytes, up to size or, if that is -1, without an end.
func newProgressBar(stderr io.Writer, size int64, description string) *progressbar.ProgressBar {
	return progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription(description), progressbar.OptionSetWidth(20),
		progressbar.OptionShowBytes(true), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
}

// isUnsafe knows the characters that command a terminal or reorder what it shows.
func isUnsafe(char rune) bool {
	return unicode.IsControl(char) && char != '\t' || char >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, char)
}

// replaceUnsafe also replaces invalid UTF-8, of which some bytes are commands too.
func replaceUnsafe(text string, replacement func(rune) string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var out strings.Builder
	for _, char := range text {
		if isUnsafe(char) {
			out.WriteString(replacement(char))
		} else {
			out.WriteRune(char)
		}
	}
	return out.String()
}

// printable writes unsafe characters as escapes such as \x1b, and each newline as newline.
func printable(text, newline string) string {
	return replaceUnsafe(text, func(char rune) string {
		if char == '\n' {
			return newline
		}
		return strings.Trim(strconv.QuoteRuneToASCII(char), "'")
	})
}

// oneLine makes text safe to print within a line.
func oneLine(text string) string { return printable(text, `\n`) }

// printableJSON escapes the unsafe characters that JSON allows, which changes no value.
func printableJSON(text string) string {
	return replaceUnsafe(text, func(char rune) string { return fmt.Sprintf(`\u%04x`, char) })
}

// countLines gives "1 line" or "1,200 lines".
func countLines(n int) string {
	if n == 1 {
		return "1 line"
	}
	return humanize.Comma(int64(n)) + " lines"
}
