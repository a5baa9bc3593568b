package bench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// command is one of the CLI's, on the table. It keeps what it says of failures in a buffer.
func (s subject) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.executable, append([]string{name, "--table", tableName}, args...)...)
	cmd.Env = append(plainEnvironment(), "LOGBAY_URL="+s.base, "LOGBAY_TOKEN="+s.session)
	cmd.Stderr = &bytes.Buffer{}
	return cmd
}

func timeCommand(cmd *exec.Cmd, in io.Reader, out io.Writer) (took, error) {
	cmd.Stdin, cmd.Stdout = in, out
	t, err := timed(cmd.Run)
	if err != nil {
		err = fmt.Errorf("logbay %s: %w: %s", cmd.Args[1], err, cmd.Stderr)
	}
	return t, err
}

func (w window) flags() []string {
	return []string{"--from", w.from.Format(time.RFC3339), "--to", w.to.Format(time.RFC3339)}
}

func reading(name, query string) way {
	return func(ctx context.Context, s subject, round int) (took, error) {
		return timeCommand(s.command(ctx, name, append(s.data.question(class{}, day, round).flags(), query)...), nil, io.Discard)
	}
}
