//go:build !linux && !darwin

package engine

import (
	"errors"
	"os/exec"
)

// FindLibrary refuses these platforms first. The rest of Logbay still builds for them,
// as a client or with an outside ClickHouse.

func selfCommand() (*exec.Cmd, error) { return nil, errors.ErrUnsupported }

func runLibrary(string, []string) error { return errors.ErrUnsupported }
