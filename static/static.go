// Package static embeds the portal's style sheets, scripts and images.
//
// Every file is served under one prefix that holds a hash of them all. So a browser may keep
// them for ever, and a module's relative imports change their URLs along with it.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed css img js
var files embed.FS

// Prefix is the path under which Assets are served.
const Prefix = "/static/"

// Assets names and serves the embedded files.
type Assets struct {
	base string
}

// New hashes the embedded files.
func New() Assets {
	hash := sha256.New()
	// Reading an embedded tree cannot fail.
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := files.ReadFile(name)
		_, _ = fmt.Fprintf(hash, "%s %d %s", name, len(content), content)
		return nil
	})
	return Assets{base: fmt.Sprintf("%s%x/", Prefix, hash.Sum(nil)[:6])}
}

// URL is the address of a file such as css/base.css.
func (a Assets) URL(name string) string { return a.base + name }

// ServeHTTP serves a file under Prefix. A page from before an upgrade still gets its files,
// but they are not to be kept under the old hash.
func (a Assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	if strings.HasPrefix(r.URL.Path, a.base) {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, name)
}
