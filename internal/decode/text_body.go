package decode

import (
	"io"

	"github.com/logbay/logbay/internal/fault"
)

// ReadText reads a whole file of up to limit bytes as UTF-8 without a byte order mark.
func ReadText(body io.Reader, limit int) ([]byte, error) {
	source, err := UTF8(body)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	if len(text) > limit {
		return nil, FileTooLarge(limit)
	}
	return text, err
}

// FileTooLarge refuses a file of over limit bytes.
func FileTooLarge(limit int) error {
	return fault.New(fault.TooLarge, "The file is over %d MiB. Divide it, and send each part.", limit>>20)
}
