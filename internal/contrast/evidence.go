package contrast

import "math"

// Share is how many of some lines have a property.
type Share struct {
	// Of is from 0 to 1.
	Of float64
	// Lines is the number of independent lines that it was measured on.
	Lines float64
}

// Evidence is the G statistic against two shares being one. Where they are, it is spread as chi-squared with
// one degree of freedom: above 11 once in a thousand times, and above 24 once in a million.
func Evidence(a, b Share) float64 {
	if a.Lines <= 0 || b.Lines <= 0 {
		return 0
	}
	pooled := (a.Of*a.Lines + b.Of*b.Lines) / (a.Lines + b.Lines)
	return 2 * (a.Lines*divergence(a.Of, pooled) + b.Lines*divergence(b.Of, pooled))
}

// RateEvidence is Evidence for two numbers of events, each seen over some exposure.
func RateEvidence(a, exposureA, b, exposureB float64) float64 {
	rate := (a + b) / (exposureA + exposureB)
	return 2 * (surprise(a, rate*exposureA) + surprise(b, rate*exposureB))
}

// divergence is Kullback and Leibler's, of a share from the one that was expected.
func divergence(share, expected float64) float64 {
	return surprise(share, expected) + surprise(1-share, 1-expected)
}

func surprise(seen, expected float64) float64 {
	if seen <= 0 || expected <= 0 {
		return 0
	}
	return seen * math.Log(seen/expected)
}

// evidenceNeeded lets chance alone pass one of so many tests less than once in a hundred times.
func evidenceNeeded(tests int) float64 { return 2 * math.Log(100*float64(max(tests, 1))) }
