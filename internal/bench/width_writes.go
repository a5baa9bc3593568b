package bench

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/logbay/logbay/internal/loggen"
)

// withLines gives use new lines. They are later than the loaded ones, so that no search counts them.
func withLines(count int, use func(context.Context, subject, io.Reader) (took, error)) way {
	return func(ctx context.Context, s subject, round int) (took, error) {
		var lines bytes.Buffer
		if err := shapeNamed(s.data.Shape).write(&lines, loggen.Options{Lines: count, Seed: uint64(round), End: time.Now().Add(time.Second)}); err != nil {
			return took{}, err
		}
		return use(ctx, s, &lines)
	}
}

func ingest(count int) way {
	return withLines(count, func(ctx context.Context, s subject, lines io.Reader) (took, error) {
		return timed(func() error { return s.send(ctx, lines) })
	})
}

func send(count int) way {
	return withLines(count, func(ctx context.Context, s subject, lines io.Reader) (took, error) {
		return timeCommand(s.command(ctx, "send"), lines, io.Discard)
	})
}

// upload is led on to the search page only if every line was taken.
func upload(count int) way {
	return withLines(count, func(ctx context.Context, s subject, lines io.Reader) (took, error) {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, _ := form.CreateFormFile("file", "lines.ndjson") // a buffer takes all that it is given
		_, _ = io.Copy(file, lines)
		form.Close()
		return timed(func() error {
			_, err := s.do(ctx, request{method: http.MethodPost, path: tablePage + "/upload", token: s.session, contentType: form.FormDataContentType(), body: &body, redirects: true})
			return err
		})
	})
}
