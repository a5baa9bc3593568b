package engine

import (
	"fmt"
	"os"
	"path/filepath"
)

// childArgument marks the child, whose environment is kept empty of the parent's secrets.
const childArgument = "--run-as-engine"

// loadFailure starts the line by which the child reports a library that it cannot use.
const loadFailure = "Cannot load the library: "

// RunIfChild turns this process into the engine, and never returns, if Start launched
// it as one. Otherwise it does nothing. Call it first in main and in TestMain.
func RunIfChild() {
	if len(os.Args) != 3 || os.Args[1] != childArgument {
		return
	}
	if err := runChild(os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, loadFailure+err.Error())
		os.Exit(1)
	}
	os.Exit(0)
}

// runChild runs in the engine's folder, so that no file has to quote the folder's name.
func runChild(library string) error {
	data, err := filepath.Abs("data") // with a relative one, ClickHouse makes dangling links
	if err != nil {
		return err
	}
	return runLibrary(library, []string{
		"clickhouse", "--interactive", "--disable_suggestion", "--history_file=history",
		"--config-file=" + serverFile, "--path=" + data, "--log-level=warning", "--logger.console=1",
		"--query", "SYSTEM START LISTEN TCP",
	})
}
