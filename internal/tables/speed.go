package tables

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	maxTimeRounding = 3600
	// leastSampleAbove is about where a sample starts to read less.
	leastSampleAbove = 100_000
)

// applySpeed puts into settings what req says of time rounding and sampling.
func (req Request) applySpeed(settings *models.TableSettings) error {
	if req.TimeRoundingSeconds != nil {
		settings.TimeRoundingSeconds = *req.TimeRoundingSeconds
	}
	if req.SampledCharts != nil {
		settings.SampledCharts = *req.SampledCharts
	}
	if req.SampleAbove != nil {
		if settings.SampleAbove = *req.SampleAbove; settings.SampleAbove == models.UsualSampleAbove {
			settings.SampleAbove = 0
		}
	}
	switch {
	case settings.TimeRoundingSeconds < 0 || settings.TimeRoundingSeconds > maxTimeRounding:
		return fault.InField("time_rounding_seconds", "Time rounding is a number of seconds up to %d, or 0 for none.", maxTimeRounding)
	case settings.SampleAbove != 0 && settings.SampleAbove < leastSampleAbove:
		return fault.InField("sample_above", "Charts can be sampled from %s matches on. Below that, a sample saves nothing.", humanize.Comma(leastSampleAbove))
	}
	return nil
}

// Rounding says a table's time rounding in words.
func Rounding(settings models.TableSettings) string {
	if settings.TimeRoundingSeconds == 0 {
		return "none"
	}
	return fmt.Sprintf("%d s", settings.TimeRoundingSeconds)
}

// Sampling says in words which of a table's charts are sampled.
func Sampling(settings models.TableSettings) string {
	if !settings.SampledCharts {
		return "never"
	}
	return "above " + threshold(settings) + " matches"
}

func threshold(settings models.TableSettings) string {
	return humanize.Comma(int64(cmp.Or(settings.SampleAbove, models.UsualSampleAbove)))
}
