package logdb

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"syscall"

	"github.com/ClickHouse/ch-go"
	"github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2"

	"github.com/logbay/logbay/internal/fault"
)

// The limits of a query that the server enforces.
var (
	ErrTooSlow        = errors.New("the query ran past its time")
	ErrOutOfMemory    = errors.New("the query ran past its memory")
	ErrResultTooLarge = errors.New("the result is too large")
	ErrTooManyRows    = errors.New("the query would read too many rows")
	ErrTooComplex     = errors.New("the query is too complex")
)

// explain sorts an error from the server or the connection into what the caller can act on.
func explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	code := serverCode(err)
	if failedOnFile(code) && strings.Contains(err.Error(), "No space left on device") { // under the code of whichever write met it
		code = proto.ErrNotEnoughSpace
	}
	switch code {
	case proto.ErrTimeoutExceeded, proto.ErrTooSlow:
		return errors.Join(ErrTooSlow, err)
	case proto.ErrMemoryLimitExceeded:
		return errors.Join(ErrOutOfMemory, err)
	case proto.ErrTooManyRowsOrBytes:
		return errors.Join(ErrResultTooLarge, err)
	case proto.ErrTooManyRows:
		return errors.Join(ErrTooManyRows, err)
	case proto.ErrTooBigAst, proto.ErrTooDeepAst, proto.ErrTooDeepRecursion, proto.ErrCannotCompileRegexp:
		return errors.Join(ErrTooComplex, err)
	case proto.ErrNotEnoughSpace:
		return fault.Wrap(err, fault.Busy, "The disk that holds the logs is full. Free some space, or shorten a table's retention.")
	case proto.ErrTooManyParts, proto.ErrTooManySimultaneousQueries, proto.ErrQueryWasCancelled:
		return overloaded(err)
	}
	if _, network := errors.AsType[net.Error](err); network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, syscall.ECONNRESET) || errors.Is(err, clickhouse.ErrAcquireConnTimeout) {
		return unavailable(err)
	}
	return err
}

// failedOnFile leaves out the errors that can quote a user's text.
func failedOnFile(code proto.Error) bool {
	const cannotWrite, cannotOpen, cannotClose, cannotSync, stdException = 75, 76, 77, 94, 1001
	return code == cannotWrite || code == cannotOpen || code == cannotClose || code == cannotSync || code == stdException
}

func serverCode(err error) proto.Error {
	if exception, ok := errors.AsType[*clickhouse.Exception](err); ok {
		return proto.Error(exception.Code)
	}
	if exception, ok := ch.AsException(err); ok {
		return exception.Code
	}
	return 0
}

func overloaded(cause error) error {
	return fault.Wrap(cause, fault.Busy, "ClickHouse is overloaded. Try again in a moment.")
}

func unavailable(cause error) error {
	return fault.Wrap(cause, fault.Busy, "ClickHouse is not answering. Try again in a moment.")
}
