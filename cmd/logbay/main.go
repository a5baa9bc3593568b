// Logbay is a self-service log platform on ClickHouse.
package main

import (
	"os"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/engine"
)

var version = "dev" // the linker sets it

func main() {
	engine.RunIfChild()
	os.Exit(app.Main(version, os.Args[1:]))
}
