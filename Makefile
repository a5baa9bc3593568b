VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
FUZZTIME ?= 30s

# Some shells export LINES as the terminal's height, so only make's command line may set it.
LINES :=

# The engine is loaded with purego, so no C compiler is needed.
export CGO_ENABLED ?= 0

BUILD_FLAGS = -ldflags '-X main.version=$(VERSION)'
GOLANGCI_VERSION := v2.15.0
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
NPM_TOOLS := node_modules/.package-lock.json

.PHONY: help run build install test lint generate fuzz bench screenshots

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: build ## Build, then serve on 127.0.0.1:8080 with data in ./data (ARGS adds flags)
	@exec bin/logbay serve $(ARGS)

build: ## Build bin/logbay
	go build $(BUILD_FLAGS) -o bin/logbay ./cmd/logbay

install: ## Install logbay where go install puts programs
	go install $(BUILD_FLAGS) ./cmd/logbay

test: $(NPM_TOOLS) ## Run all tests; the first run downloads the engine
	go test -timeout 20m ./...

lint: $(GOLANGCI_LINT) $(NPM_TOOLS) ## Lint the Go code and type-check the JavaScript
	$(GOLANGCI_LINT) run ./...
	node_modules/.bin/tsc --project static

generate: ## Turn .templ files into Go code
	go tool templ generate

# go test fuzzes one target at a time.
fuzz: ## Run each fuzz test for FUZZTIME
	@set -e; for package in $$(go list ./...); do \
		listed=$$(go test -list '^Fuzz' $$package) || { echo "$$listed"; exit 1; }; \
		for target in $$(echo "$$listed" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

bench: build ## Measure ingest, search and disk (LINES, SEED, ARGS; PEER_BIN compares with VictoriaLogs)
	go run ./cmd/bench --logbay bin/logbay $(if $(PEER_BIN),--peer "$(PEER_BIN)") $(if $(LINES),--lines $(LINES)) $(if $(SEED),--seed $(SEED)) $(ARGS)

screenshots: ## Renew the README's pictures; needs chromium
	CI=true go test -count=1 ./e2e -run TestTheREADMEsPictures -screenshots "$(abspath docs/img)"

$(GOLANGCI_LINT):
	GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

# TypeScript for lint, and axe-core for the browser tests.
$(NPM_TOOLS): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
