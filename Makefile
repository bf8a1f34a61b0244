# Each target installs what it needs, into .venv/ and build/. `make` lists them.

PYTHON ?= python3
ARGS ?=

COMETBFT_VERSION := v0.38.25
GRPCURL_VERSION := 1.9.3
WASMD_VERSION := v0.61.14
WASMVM_VERSION := v3.0.8
COSMWASM_VM_VERSION := 3.0.10

BUILD := $(CURDIR)/build
# An empty file in here records that a step is done.
DONE := build/done
UV := .venv/bin/uv --quiet --system-certs

export PATH := $(BUILD)/bin:$(PATH)

.DELETE_ON_ERROR:
.PHONY: help run node test lint proto contracts demo-contract bench soak lock setup \
	venv cometbft grpcurl cosmjs testdata go-programs peer go

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 15

run: .venv/runtime.done ## Start a development chain (needs only Python)
	.venv/bin/cronmod dev $(ARGS)

node: .venv/runtime.done cometbft ## Start the same chain behind CometBFT (needs Go)
	.venv/bin/cronmod dev --comet $(ARGS)

test: setup ## Run the tests (needs Go, Node.js, and micromamba or rustup)
	.venv/bin/pytest -n 2 $(ARGS)

lint: venv ## Check style, types and the direction of imports
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy --strict
	.venv/bin/lint-imports

proto: venv ## Generate cronmod/proto from proto/
	.venv/bin/python scripts/generate_proto.py

bench: venv contracts testdata cometbft peer ## Measure speed beside the Go stack
	.venv/bin/python -m benchmarks $(ARGS)

soak: setup ## Run the long reliability test
	.venv/bin/python -m tests.soak $(ARGS)

contracts: $(DONE)/contracts ## Build the example and test contracts into build/contracts

demo-contract: contracts ## Replace the shipped demo contract with a new build
	install -m 644 build/contracts/counter.wasm app/cronmod_node/demo/

lock: .venv/bin/uv ## Update requirements.lock from pyproject.toml
	$(UV) pip compile --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -o requirements.lock $(ARGS)

setup: ## Install all that the tests need, without running them
	@$(MAKE) --no-print-directory -j 8 contracts cometbft venv go-programs testdata grpcurl cosmjs

# Python

.venv/bin/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit( \
		"cronmod needs Python 3.11 or later: name one, as in make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --disable-pip-version-check 'uv~=0.14.0'

.venv/runtime.done: pyproject.toml requirements.lock | .venv/bin/uv
	$(UV) pip install --compile-bytecode --python .venv --constraints requirements.lock --editable .
	@touch $@

venv: .venv/development.done
.venv/development.done: .venv/runtime.done
	$(UV) pip install --compile-bytecode --python .venv --requirements requirements.lock
	@touch $@

# Contracts

CONTRACT_SOURCES := $(wildcard $(addprefix examples/contracts/,Cargo.* */Cargo.toml */src/*.rs))
WASM_TARGET := wasm32-unknown-unknown
COMPILE := scripts/cargo.sh build --quiet --locked --release --lib --target $(WASM_TARGET)
export CARGO_TARGET_DIR ?= $(BUILD)/cargo

# Contracts that are built together share the features of cosmwasm-std, and each feature becomes a
# capability that they all require of the chain. So those that turn features on are built apart.
PLAIN_CONTRACTS := counter counter_v3 price_feed cw1-whitelist cw20-base cw721-base
# A multisig needs the probe's `stargate` feature to send this chain's own messages.
FEATURED_CONTRACTS := game_loop probe cw3-fixed-multisig

$(DONE)/crates: examples/contracts/Cargo.lock scripts/cargo.sh | $(DONE)
	scripts/cargo.sh fetch --quiet --locked --target $(WASM_TARGET)
	@touch $@

$(DONE)/contracts: $(DONE)/crates $(CONTRACT_SOURCES)
	$(COMPILE) $(addprefix -p ,upstream $(PLAIN_CONTRACTS))
	$(COMPILE) $(addprefix -p ,upstream $(FEATURED_CONTRACTS))
	mkdir -p build/contracts
	cp "$(CARGO_TARGET_DIR)"/$(WASM_TARGET)/release/*.wasm build/contracts
	@touch $@

# The compiled contracts that the reference implementations test themselves with.
testdata: $(DONE)/wasmd-$(WASMD_VERSION) $(DONE)/wasmvm-$(WASMVM_VERSION) \
	$(DONE)/cosmwasm-vm-$(COSMWASM_VM_VERSION)

define link_go_module
go mod download $(1)
ln -sfn "$$(go list -m -f '{{.Dir}}' $(1))" build/testdata/$(2)
@touch $@
endef

$(DONE)/wasmd-%: | go $(DONE)
	$(call link_go_module,github.com/CosmWasm/wasmd@$*,wasmd)

$(DONE)/wasmvm-%: | go $(DONE)
	$(call link_go_module,github.com/CosmWasm/wasmvm/v3@$*,wasmvm)

$(DONE)/cosmwasm-vm-%: | $(DONE)/crates
	scripts/cargo.sh info --quiet cosmwasm-vm@$* >/dev/null
	ln -sfn "$$(ls -d "$${CARGO_HOME:-$$HOME/.cargo}"/registry/src/*/cosmwasm-vm-$* | head -1)" \
		build/testdata/cosmwasm-vm
	@touch $@

# CometBFT, stock clients and Go programs

go:
	@command -v go >/dev/null || { echo "This step needs Go: see https://go.dev/dl" >&2; exit 1; }

cometbft: $(DONE)/cometbft-$(COMETBFT_VERSION)
$(DONE)/cometbft-%: | go $(DONE)
	GOBIN="$(BUILD)/bin" go install github.com/cometbft/cometbft/cmd/cometbft@$*
	@touch $@

grpcurl: $(DONE)/grpcurl-$(GRPCURL_VERSION)
$(DONE)/grpcurl-%: | go $(DONE)
ifneq ($(shell command -v micromamba),)
	micromamba create --quiet --yes --prefix "$(BUILD)/grpcurl" --override-channels \
		-c conda-forge grpcurl=$*
	ln -sf ../grpcurl/bin/grpcurl build/bin/grpcurl
else
	GOBIN="$(BUILD)/bin" go install github.com/fullstorydev/grpcurl/cmd/grpcurl@v$*
endif
	@touch $@

cosmjs: tests/clients/node_modules/.package-lock.json
tests/clients/node_modules/.package-lock.json: tests/clients/package-lock.json
	cd tests/clients && npm ci --no-audit --no-fund

# The tests build these themselves. Filling Go's cache first keeps that out of their time limit.
go-programs: go
	for module in $$(find tests -name node_modules -prune -o -name go.mod -print); do \
		go build -C "$$(dirname "$$module")" -buildvcs=false -o /dev/null || exit 1; \
	done

peer: go
	go build -C benchmarks/peer -buildvcs=false -o "$(BUILD)/bin/peer"

$(DONE):
	@mkdir -p $@ build/bin build/testdata
