package cli

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/logbay/logbay/internal/fault"
)

// logins is what login remembers.
type logins struct {
	// URL is the address of the last login.
	URL string `json:"url"`
	// Tokens is by address, so that no server is ever sent another's token.
	Tokens map[string]string `json:"tokens"`
}

func loginsPath() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "logbay", "logins.json"), err
}

func loadLogins() (logins, error) {
	var saved logins
	path, err := loginsPath()
	if err != nil {
		return saved, nil // with no home folder, nothing was ever remembered
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return saved, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &saved)
	}
	if err != nil {
		return saved, fault.New(fault.Invalid, "%s cannot be read (%v). Delete it, and run logbay login again.", path, withoutPath(err))
	}
	return saved, nil
}

// save replaces the file with a new one, which is private whatever the old one was.
func (l logins) save() (path string, err error) {
	if path, err = loginsPath(); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "logins-*")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(l), file.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(file.Name(), path)
}
