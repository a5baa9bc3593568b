package pipeline

import (
	"encoding/json"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// Mask applies every redact step to all of a text that is kept beside the table, whatever
// its field and its condition. It returns nil if that could miss something.
func (r *Runner) Mask(text []byte) []byte {
	for _, d := range r.pipeline.redactions {
		if d.field != "" && !isPartOf(d.field, record.Message) && len(d.finders) > len(d.ready) {
			return nil // what a pattern is meant to find in one field cannot be told from the rest
		}
		masked, sure := d.maskSource(r, string(text))
		if !sure {
			return nil
		}
		text = []byte(masked)
	}
	return text
}

// maskSource masks JSON one value at a time, as the step would have seen them, so that it stays JSON.
// In any other text, an escape can hide a secret from the rule that would find it.
func (d *redaction) maskSource(r *Runner, text string) (masked string, sure bool) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !json.Valid([]byte(text)) {
		return d.mask(&r.matcher, d.finders, text, new([]string)), !strings.Contains(text, `\`)
	}
	sure = true
	masked = d.editScalars(text, func(scalar string) string {
		edited, sureOfIt := d.maskSource(r, scalar)
		sure = sure && sureOfIt
		return edited
	})
	return masked, sure
}
