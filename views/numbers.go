package views

import (
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// roundTo keeps so many significant digits.
func roundTo(number float64, digits int) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(number, 'e', digits-1, 64), 64)
	if err != nil {
		return number
	}
	return rounded
}

// plainNumber writes a measure for reading: all of its whole part, and two decimals or else three digits.
func plainNumber(number float64) string {
	switch size := math.Abs(number); {
	case size >= 1e15 || size > 0 && size < 1e-6:
		return strconv.FormatFloat(number, 'g', 4, 64)
	case size < 1:
		return humanize.Commaf(roundTo(number, 3))
	case number == math.Trunc(number):
		return humanize.Commaf(number)
	default:
		return humanize.Commaf(math.Round(100*number) / 100)
	}
}

// shortNumber writes a few digits and a prefix, such as 2.4M.
func shortNumber(number float64, digits int) string {
	number = roundTo(number, digits)
	if size := math.Abs(number); size < 1000 || size >= 1e15 {
		return plainNumber(number)
	}
	return strings.ReplaceAll(humanize.SI(number, ""), " ", "")
}

// plainShare writes a share, from 0 to 1, for an attribute.
func plainShare(share float64) string { return strconv.FormatFloat(share, 'f', 3, 64) }
