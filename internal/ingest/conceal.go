package ingest

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/pipeline"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// concealer keeps what a table's pipeline masks or removes out of what the monitor is told.
type concealer struct {
	runner  *pipeline.Runner
	redacts bool
	// removed holds the last part of each removed field's name, which is how a line spells its key.
	removed []string
}

// newConcealer returns nil if the steps hide nothing.
func newConcealer(steps []models.Step, runner *pipeline.Runner) *concealer {
	c := &concealer{runner: runner}
	for _, step := range steps {
		if c.redacts = c.redacts || step.Type == "redact"; step.Type == "remove" {
			c.removed = append(c.removed, step.Field[strings.LastIndexByte(step.Field, '.')+1:])
		}
	}
	if !c.redacts && c.removed == nil {
		return nil
	}
	return c
}

// conceal masks a rejected line, or leaves out its text where that could miss something.
func (c *concealer) conceal(line *models.RejectedLine) {
	if line.Cause == models.Unreadable { // the decoder's reason quotes the line
		line.Reason = "The line cannot be read in the format that it was sent in."
	}
	hasRemoved := slices.ContainsFunc(c.removed, func(key string) bool {
		// A line of text is a message without saying so, and JSON may spell a key in escapes.
		return key == record.Message || bytes.Contains(line.Text, []byte(key)) || strings.Contains(line.Reading.Header, key) ||
			utf8.RuneCountInString(key) < len(key) && bytes.Contains(line.Text, []byte(`\u`))
	})
	// A cut can hide a secret from the rule that would find it.
	isVeiled := c.redacts && line.State != models.KeptWhole
	if line.Text = c.runner.Mask(line.Text); hasRemoved || isVeiled || len(line.Text) == 0 {
		line.Text, line.State, line.Reading.Found = nil, models.KeptNone, models.Found{}
	}
	for _, text := range []*string{&line.Reading.Header, &line.Reading.Found.Domain, &line.Reading.Found.Host} {
		*text = string(c.runner.Mask([]byte(*text)))
	}
}
