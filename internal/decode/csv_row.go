package decode

import "strings"

const badQuote = `A quoted cell is not closed properly. Write a quote inside a cell as "".`

// rowScanner splits CSV rows. encoding/csv would hold the rest of the body in memory after a
// stray quote, and then lose the rows that it swallowed.
type rowScanner struct {
	separator byte
	// cells holds the last row, but no more than one cell past MaxFields.
	cells []string
}

// scan splits the row that text starts with, and returns its length with its line ending. That
// is 0 if the row may go on past text, which it cannot if text is final. A row with a bad
// quote ends with the line on which that quote is.
func (s *rowScanner) scan(text string, final bool, strs *arena) (length int, cause string) {
	s.cells = s.cells[:0]
	for at := 0; ; {
		cell, end, ok := s.cell(text, at, strs)
		if end == len(text) && !final {
			return 0, ""
		}
		if !ok && s.separator == '\t' { // writers of tab-separated files seldom quote
			end = s.plainEnd(text, at)
			cell = text[at:end]
		} else if !ok {
			cause, end = badQuote, len(text)
			if i := strings.IndexAny(text[at:], "\r\n"); i >= 0 {
				end = at + i
			}
		}
		if len(s.cells) <= MaxFields {
			s.cells = append(s.cells, cell)
		}
		switch rest := text[end:]; {
		case (rest == "" || rest == "\r") && !final:
			return 0, ""
		case rest == "":
			return end, cause
		case strings.HasPrefix(rest, "\r\n"):
			return end + 2, cause
		case rest[0] != s.separator:
			return end + 1, cause
		}
		at = end + 1
	}
}

// cell reads the cell that starts at start, and returns the index of the byte that ends it.
func (s *rowScanner) cell(text string, start int, strs *arena) (cell string, end int, ok bool) {
	open := skipBlanks(text, start)
	if open == len(text) || text[open] != '"' {
		end = s.plainEnd(text, start)
		return text[start:end], end, true
	}
	mark := len(*strs)
	for at := open + 1; ; {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return "", len(text), false
		}
		strs.add(text[at : at+i])
		if at += i + 1; at == len(text) || text[at] != '"' {
			end = skipBlanks(text, at)
			return strs.since(mark), end, end == len(text) || s.endsCell(text[end])
		}
		strs.add(`"`)
		at++
	}
}

func (s *rowScanner) plainEnd(text string, i int) int {
	for i < len(text) && !s.endsCell(text[i]) {
		i++
	}
	return i
}

func (s *rowScanner) endsCell(c byte) bool { return c == s.separator || c == '\n' || c == '\r' }

// skip consumes a row of any size.
func (s *rowScanner) skip(in *window) error {
	quotes := csvQuotes{separator: s.separator}
	for {
		c, ok := in.peek()
		if !ok {
			return in.failure()
		}
		if in.skipByte(); quotes.endsRow(c) {
			return nil
		}
	}
}

// csvQuotes follows the quotes of CSV one byte at a time.
type csvQuotes struct {
	separator byte
	// plain is set in a cell that did not start with a quote.
	quoted, plain bool
}

// endsRow takes the next byte.
func (q *csvQuotes) endsRow(c byte) bool {
	switch {
	case q.quoted:
		q.quoted = c != '"' // a doubled quote closes, and then opens again
	case c == '"' && !q.plain:
		q.quoted = true
	case c == '\n' || c == '\r':
		q.plain = false
		return true
	default:
		q.plain = c != q.separator && (q.plain || c != ' ')
	}
	return false
}

// filled counts the cells that are not blank.
func filled(cells []string) int {
	count := 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

func skipBlanks(text string, i int) int {
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}
