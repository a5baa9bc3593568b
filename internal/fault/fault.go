// Package fault is the one error type that reaches users. It knows nothing of HTTP:
// the handlers map its codes to statuses in one place.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// Code says what kind of failure happened, and so what the caller can do about it.
type Code string

// The codes. NotFound also covers what the caller may not know of.
const (
	Invalid   Code = "invalid"
	SignedOut Code = "signed_out"
	Forbidden Code = "forbidden"
	NotFound  Code = "not_found"
	Conflict  Code = "conflict"
	TooLarge  Code = "too_large"
	TooCostly Code = "too_costly" // a well-formed query that ran past its time or memory
	Limited   Code = "limited"
	Busy      Code = "busy"
	Internal  Code = "internal"
)

// Error is a failure with a message for the user.
type Error struct {
	Code Code
	// Message names the cause and, where there is one, the cure.
	Message string
	// Field is the request key at fault, so that a form can mark its input.
	Field string
	// Position is the 1-based character at which a query went wrong, or 0.
	Position int
	// RetryAfter is how long a Limited or Busy caller should wait, or 0 for the default.
	RetryAfter time.Duration

	cause error // for the log; never sent
}

// New returns an error whose message is safe to show.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Wrap is New with a cause that is logged but not shown.
func Wrap(cause error, code Code, format string, args ...any) *Error {
	e := New(code, format, args...)
	e.cause = cause
	return e
}

// InField returns an Invalid error about one key of a request.
func InField(field, format string, args ...any) *Error {
	e := New(Invalid, format, args...)
	e.Field = field
	return e
}

// From finds the Error in err. Anything else becomes Internal with a fixed message,
// because an unknown error may quote SQL, paths or other people's data.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return Wrap(err, Internal, "Something went wrong inside Logbay. The server's log has the details.")
}

// Is reports whether err is a failure with that code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}

func (e *Error) Error() string {
	if e.cause != nil {
		return e.Message + ": " + e.cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.cause }
