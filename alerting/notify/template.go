package notify

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/url"
	"strings"
	"text/template"
	"time"

	"github.com/logbay/logbay/internal/fault"
)

const (
	maxTemplateBytes = 16 << 10
	maxFilledBytes   = 4 << 20
)

// fill makes a body from a user's template. Each value is escaped for the content type, so log text cannot add to the body's structure.
func fill(text, contentType string, data webhookBody) ([]byte, error) {
	if len(text) > maxTemplateBytes {
		return nil, fault.InField("template", "A template can be %d bytes long at most.", maxTemplateBytes)
	}
	var body boundedBuffer
	contentType = strings.ToLower(contentType)
	escape, isJSON := escaper(contentType), strings.Contains(contentType, "json")
	asJSON := func(value any) string {
		if isJSON {
			return string(encode(value))
		}
		return escape(string(encode(value)))
	}
	parsed, err := template.New("body").Option("missingkey=zero").Funcs(template.FuncMap{"json": asJSON, "escape": escape}).Parse(text)
	if err == nil {
		err = confine(parsed)
	}
	if err == nil {
		err = parsed.Execute(&body, data)
	}
	if err != nil {
		return nil, fault.InField("template", "The template cannot be used: %s.", oneLine(strings.TrimPrefix(err.Error(), "template: "), 300))
	}
	if isJSON && !json.Valid(body.Bytes()) {
		return nil, fault.InField("template", `The template does not give valid JSON. Put text in quotes, as in {"text": "{{.Status}}"}, or set the header Content-Type.`)
	}
	return body.Bytes(), nil
}

func escaper(contentType string) func(any) string {
	return func(value any) string {
		if at, ok := value.(time.Time); ok {
			value = at.Format(time.RFC3339)
		}
		text := fmt.Sprint(value)
		switch {
		case strings.Contains(contentType, "json"):
			quoted := encode(text)
			return string(quoted[1 : len(quoted)-1])
		case strings.Contains(contentType, "urlencoded"):
			return url.QueryEscape(text)
		case strings.Contains(contentType, "xml") || strings.Contains(contentType, "html"):
			return html.EscapeString(text)
		}
		return text
	}
}

type boundedBuffer struct{ bytes.Buffer }

func (b *boundedBuffer) Write(more []byte) (int, error) {
	if b.Len()+len(more) > maxFilledBytes {
		return 0, errors.New("it gives more than 4 MiB")
	}
	return b.Buffer.Write(more)
}
