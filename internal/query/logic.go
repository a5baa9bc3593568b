package query

import (
	"slices"
	"strings"
)

// A condition may be NULL, which counts as false. AND and OR keep that meaning; NOT needs a definite condition.
const (
	always = "1"
	never  = "0"
)

func and(conditions ...string) string { return join(conditions, " AND ", always, never) }

func or(conditions ...string) string { return join(conditions, " OR ", never, always) }

func join(conditions []string, operator, neutral, decisive string) string {
	if slices.Contains(conditions, decisive) {
		return decisive
	}
	kept := slices.DeleteFunc(slices.Clone(conditions), func(c string) bool { return c == neutral })
	switch len(kept) {
	case 0:
		return neutral
	case 1:
		return kept[0]
	}
	return "(" + strings.Join(kept, operator) + ")"
}

func not(condition string) string {
	switch condition {
	case always:
		return never
	case never:
		return always
	}
	return "NOT (" + condition + ")"
}

// definite turns NULL into false.
func definite(condition string) string {
	if condition == always || condition == never {
		return condition
	}
	return "ifNull(" + condition + ", 0)"
}

// anyOf applies a condition on variable to each element of an array.
func anyOf(variable, array, condition string) string {
	if condition == never {
		return never
	}
	return "arrayExists(" + variable + " -> " + definite(condition) + ", " + array + ")"
}
