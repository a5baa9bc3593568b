package engine

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/logbay/logbay/internal/fault"
)

const (
	libraryFile    = "libchdb.so"
	libraryVersion = "26.7.3-stable.1"
)

// release is one platform's build of the library, as an npm package.
type release struct {
	platform string
	// integrity is the archive's hash in npm's notation. Where it is empty, the platform
	// is untested, and npm's own check against the registry is the only one.
	integrity string
}

func (r release) spec() string { return "@chdb/lib-" + r.platform + "@" + libraryVersion }

func releaseFor(goos, goarch string) (release, error) {
	switch goos + "/" + goarch {
	case "linux/amd64":
		return release{"linux-x64-gnu", "sha512-XP97mMqnc5tZpKQywR8N7cLTsHNiTmHr30pC5mzo3jWmukjKn2IBa60c2B/gWUNcuFjOMjWoorQICCqBVj5wpw=="}, nil
	case "linux/arm64":
		return release{platform: "linux-arm64-gnu"}, nil
	case "darwin/arm64":
		return release{platform: "darwin-arm64"}, nil
	case "darwin/amd64":
		return release{platform: "darwin-x64"}, nil
	}
	return release{}, fault.New(fault.Invalid,
		"The embedded engine does not run on %s/%s; give the address of a ClickHouse server with --clickhouse, or use docker-compose.yml.", goos, goarch)
}

// FindLibrary returns the absolute path of the engine's library: named, if that is not
// empty, else libchdb.so beside the executable, else the one in the user's cache, which
// it downloads the first time. progress, which may be nil, shows that download.
func FindLibrary(ctx context.Context, named string, progress io.Writer) (string, error) {
	r, err := releaseFor(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return "", err
	}
	if named != "" {
		if !isFile(named) {
			return "", fault.New(fault.Invalid, "There is no engine library at %s; give the path of %s, or none to have it downloaded.", named, libraryFile)
		}
		return filepath.Abs(named)
	}
	if executable, err := os.Executable(); err == nil {
		if beside := filepath.Join(filepath.Dir(executable), libraryFile); isFile(beside) {
			return beside, nil
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fault.Wrap(err, fault.Invalid, "There is no cache folder to keep the engine in; set HOME, or put %s beside the logbay executable", libraryFile)
	}
	if progress == nil {
		progress = io.Discard
	}
	return r.install(ctx, filepath.Join(cache, "logbay", "chdb-"+r.platform+"-"+libraryVersion), progress)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
