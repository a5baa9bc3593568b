package pipeline

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/record"
)

// number compares exactly, also where a float64 would round an integer.
type number struct {
	valid bool
	float float64
	// exact is set for an integer past record.MaxExact.
	exact *big.Int
}

// typedNumber reads a number in a search.
func typedNumber(text string) number {
	if length, _ := record.ScanNumber(text); length == len(text) || !strings.ContainsAny(text, ".eE") {
		return numberIn(text)
	}
	return number{}
}

func numberOf(value record.Value) number {
	if value.Kind == record.Number {
		return number{valid: true, float: value.Number}
	}
	return numberIn(value.String())
}

// numberIn reads a number as JSON writes it, but for a + or zeros in front.
func numberIn(text string) number {
	const mostExactDigits = 38
	digits := text
	if text != "" && (text[0] == '+' || text[0] == '-') {
		digits = text[1:]
	}
	for len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9' {
		digits = digits[1:]
	}
	length, integer := record.ScanNumber(digits)
	if length == 0 || length != len(digits) {
		return number{}
	}
	float, err := strconv.ParseFloat(text, 64)
	n := number{valid: err == nil, float: float}
	if integer && math.Abs(float) >= record.MaxExact && length <= mostExactDigits {
		n.exact, _ = new(big.Int).SetString(text, 10)
	}
	return n
}

func (n number) compare(other number) int {
	if n.exact == nil && other.exact == nil {
		return cmp.Compare(n.float, other.float)
	}
	return n.wide().Cmp(other.wide())
}

func (n number) wide() *big.Float {
	if n.exact != nil {
		return new(big.Float).SetInt(n.exact)
	}
	return big.NewFloat(n.float)
}
