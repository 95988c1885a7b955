# Each area adds its own targets and checks in scripts/make/.
PREFIX    ?= /usr/local
BIN       ?= bin
VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-arm64 darwin-amd64
LDFLAGS   := -s -w -X voxa/core/api.Version=$(VERSION)
# The tag drops a debug page of gRPC's, whose templates would keep every unused method in the daemon.
GOBUILD    = CGO_ENABLED=0 go build -buildvcs=false -tags grpcnotrace -trimpath -ldflags '$(LDFLAGS)'
NPM_BIN   := .tools/npm/node_modules/.bin
LINT      := .tools/lint/bin/golangci-lint
PROGRAMS  := voxa voxa-hook voxa-daemon
ON_MAC    := $(filter Darwin,$(shell uname))

.DEFAULT_GOAL := build
.PHONY: go programs build run run-here install uninstall dist tools lint lint-go test test-go test-latest test-install bench bench-scale soak fuzz

# What `make lint` and `make test` run. The included files add to them.
LINTS := lint-go
TESTS := test-go
include $(wildcard scripts/make/*.mk)

go:
	@command -v go >/dev/null || { echo "Go is missing; install Go 1.27 or later from https://go.dev/dl" >&2; exit 1; }

programs: go
	$(GOBUILD) -o $(BIN)/ $(PROGRAMS:%=./app/%)

build: programs

run: $(if $(ON_MAC),run-mac,run-here)

run-here: programs
	@$(BIN)/voxa serve

install: build
	install -d '$(PREFIX)/bin'
	install $(PROGRAMS:%=$(BIN)/%) $(BIN)/voxa-relay '$(PREFIX)/bin'

uninstall:
	'$(PREFIX)/bin/voxa' uninstall
	cd '$(PREFIX)/bin' && rm -f $(PROGRAMS) voxa-relay

dist: $(if $(ON_MAC),dist-mac)
	@scripts/dist.sh '$(VERSION)' $(PLATFORMS)

tools: go
	@scripts/tools.sh

lint: tools $(LINTS)

# The linter and the tests share one compile. The two largest libraries serve only tests, and compile sooner unoptimised.
CHECK_FLAGS := -buildvcs=false -gcflags=all=-dwarf=false \
	$(foreach library,chromedp nats-io,'-gcflags=github.com/$(library)/...=-N -l -dwarf=false')

lint-go: tools
	GOFLAGS="$(CHECK_FLAGS) -race" $(LINT) run --build-tags install ./...

test: lint $(TESTS)

# Never from the cache, which does not see the programs that the tests build and run.
test-go: tools
	GOFLAGS="$(CHECK_FLAGS)" go test -count 1 -race -vet=off -p 3 -parallel 3 -timeout 12m ./...

# The tests that run Claude Code, against another release of it.
CLAUDE ?= latest
test-latest: tools
	npm install --prefix .tools/other --no-audit --no-fund --no-package-lock --loglevel=error @anthropic-ai/claude-code@$(CLAUDE)
	VOXATEST_CLAUDE=other go test -count 1 ./core/claude/... ./core/session ./core/git ./core/terminal/...

test-install: tools
	go test ./app/voxa -count 1 -timeout 30m -tags install -run Install -v

bench: tools
	@scripts/bench.sh

bench-scale: tools
	@scripts/bench.sh Scale

SEED ?= 1
soak: tools
	go test ./core/daemon -count 1 -timeout 60m -run Soak -v -soak.requests 1000 -soak.seed $(SEED)

FUZZTIME ?= 2m
fuzz: tools
	@scripts/fuzz.sh $(FUZZTIME)
