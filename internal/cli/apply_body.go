package cli

import (
	"bytes"
	"mime/multipart"
	"os"

	"github.com/logbay/logbay/internal/manifest"
)

// withVariables is the body for a file: the file alone or, if its secrets name variables, parts that hold those too.
func withVariables(text []byte) (body []byte, contentType string) {
	names := manifest.Variables(string(text))
	if len(names) == 0 {
		return text, yamlType
	}
	var buffer bytes.Buffer // which takes every write
	parts := multipart.NewWriter(&buffer)
	_ = parts.WriteField(manifest.FilePart, string(text))
	for _, name := range names {
		_ = parts.WriteField(name, os.Getenv(name))
	}
	_ = parts.Close()
	return buffer.Bytes(), parts.FormDataContentType()
}
