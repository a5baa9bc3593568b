//go:build !unix

package cli

import (
	"context"
	"io"
)

// onceUnread leaves it to the next write to find that a pipe's reader has left.
func onceUnread(context.Context, io.Writer, func()) {}
