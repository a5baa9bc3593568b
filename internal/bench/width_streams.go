package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const tailWait = time.Minute

func export(format string, byCommand bool) way {
	return func(ctx context.Context, s subject, round int) (t took, err error) {
		hour := s.data.question(class{}, time.Hour, round).window
		var rows rowCounter
		if byCommand {
			t, err = timeCommand(s.command(ctx, "export", append(hour.flags(), "--format", format)...), nil, &rows)
		} else {
			t, err = timed(func() error {
				query := hour.parameters()
				query.Set("format", format)
				body, err := s.open(ctx, request{method: http.MethodGet, path: tablePath + "/export", token: s.session, query: query})
				if err == nil {
					_, err = io.Copy(&rows, body)
					body.Close()
				}
				return err
			})
		}
		if err != nil {
			return t, err
		}
		want, err := s.searchable(ctx, hour)
		if err == nil && rows.count != want {
			err = fmt.Errorf("%w: Logbay exported %d rows of %d", errVoid, rows.count, want)
		}
		return t, err
	}
}

// rowCounter counts the lines that start as an object or a year does. The further lines of a stack trace in a CSV cell do not.
type rowCounter struct {
	count   int
	midLine bool
}

func (c *rowCounter) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if !c.midLine && (line[0] == '{' || line[0] == '2') {
			c.count++
		}
		c.midLine = line[len(line)-1] != '\n'
	}
	return len(text), nil
}

func tail(path string) way {
	return func(ctx context.Context, s subject, round int) (took, error) {
		ctx, cancel := context.WithTimeout(ctx, tailWait)
		defer cancel()
		events, err := s.open(ctx, request{method: http.MethodGet, path: path, token: s.session})
		if err != nil {
			return took{}, err
		}
		defer events.Close()
		return s.timeTail(ctx, events, round)
	}
}

func tailByCommand(ctx context.Context, s subject, round int) (took, error) {
	ctx, cancel := context.WithTimeout(ctx, tailWait)
	defer cancel()
	cmd := s.command(ctx, "tail", "--last", "1")
	printed, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return took{}, err
	}
	defer func() {
		cancel()
		_ = cmd.Wait() // it is killed
	}()
	if _, err := printed.Read(make([]byte, 1)); err != nil { // the line of an earlier round shows that it is following
		return took{}, err
	}
	return s.timeTail(ctx, printed, round)
}

// timeTail sends a line to a tail that has been quiet for a while, which is another in each round.
func (s subject) timeTail(ctx context.Context, shown io.Reader, round int) (took, error) {
	time.Sleep(time.Duration(120+40*round) * time.Millisecond)
	mark := rand.Text()
	return timed(func() error {
		if err := s.send(ctx, strings.NewReader(`{"msg":"`+mark+`"}`)); err != nil {
			return err
		}
		lines := bufio.NewScanner(shown)
		for lines.Scan() {
			if strings.Contains(lines.Text(), mark) {
				return nil
			}
		}
		return cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
	})
}
