//go:build unix

package cli

import (
	"context"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// onceUnread calls stop when out is a pipe whose reader has left. A write would find that out too,
// but "logbay tail | grep -m1 ready" should not have to wait for another line.
func onceUnread(ctx context.Context, out io.Writer, stop func()) {
	file, ok := out.(*os.File)
	if !ok {
		return
	}
	if info, err := file.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return
	}
	const pollMilliseconds = 250
	watched := []unix.PollFd{{Fd: int32(file.Fd())}} // a hang-up is reported without being asked for
	go func() {
		for ctx.Err() == nil {
			if ready, _ := unix.Poll(watched, pollMilliseconds); ready > 0 {
				if watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
					stop()
				}
				return
			}
		}
	}()
}
