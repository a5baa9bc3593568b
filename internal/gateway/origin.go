package gateway

import "context"

// Origin says what a query runs for, which decides its place in the queue.
type Origin string

// The origins. Alert and Person come before the others.
const (
	Person    Origin = "person"
	Alert     Origin = "alert"
	Dashboard Origin = "dashboard"
	Export    Origin = "export"
	// Warming is work that nobody waits for yet.
	Warming Origin = "warming"
)

type originKey struct{}

// WithOrigin marks the queries that begin under ctx. Without it they are a Person's.
func WithOrigin(ctx context.Context, origin Origin) context.Context {
	return context.WithValue(ctx, originKey{}, origin)
}

func originOf(ctx context.Context, usual Origin) Origin {
	if origin, ok := ctx.Value(originKey{}).(Origin); ok {
		return origin
	}
	return usual
}
