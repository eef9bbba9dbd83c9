.DEFAULT_GOAL := help
.NOTPARALLEL:
.PHONY: help build tools demo dev test soak conformance lint generate check-generated release dist compare-kustomize differential fuzz bench bench-ytt bench-replace bench-fleet bench-diff bench-offline bench-limits

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build target/debug/overprint
	cargo build --locked

tools: ## Find or install etcd, the Kubernetes programs and Helm
	@hack/tools

demo: tools build ## Show an overlay at work in a throwaway cluster
	@hack/cluster run hack/demo

dev: tools build ## Keep a throwaway cluster and the controller running
	@hack/cluster run hack/dev

test: tools ## Run the unit and integration tests
	cargo test --locked --workspace

soak: tools ## Run the long fault tests
	cargo test --locked --workspace --tests -- --ignored soak::

# The test profile's binary serves here too, which saves a second build of every dependency.
conformance: tools ## Run the conformance suites (SUITES="layers ytt" picks some)
	cargo test --locked --workspace --no-run --quiet
	@hack/conformance $(SUITES)

compare-kustomize: tools ## Compare replacements with kustomize's on seeded inputs
	cargo test --locked --test cli -- --ignored --nocapture replace_against_kustomize::

differential: build ## Compare overprint ytt with ytt on 20,000 seeded inputs (needs Go, or YTT=path/to/ytt)
	tests/differential/run.py "$$(hack/reference-ytt)" "$${CARGO_TARGET_DIR:-target}/debug/overprint"

fuzz: ## Fuzz each parser for ten minutes (TARGETS="yaml template" picks some)
	hack/fuzz $(TARGETS)

bench: bench-ytt bench-limits bench-replace bench-offline bench-diff bench-fleet ## Measure every row of docs/performance.md (needs Go, or YTT=path/to/ytt)

CASES ?= $(or $(CONFORMANCE),../shared/conformance)/real

bench-ytt: ## Time stamps and overprint ytt beside ytt, on its own cases and those in CASES
	benches/inputs.py target/bench-cases
	YTT="$$(hack/reference-ytt)" cargo bench --locked --quiet --bench ytt -- $(CASES) target/bench-cases

bench-limits: ## Measure what runaway templates take before they are stopped
	cargo build --locked --release
	benches/limits.py "$${CARGO_TARGET_DIR:-target}/release/overprint"

bench-replace: tools ## Time overprint replace beside kustomize build
	cargo build --locked --release
	PATH="$(CURDIR)/.tools/bin:$$PATH" benches/replace.py "$${CARGO_TARGET_DIR:-target}/release/overprint"

bench-diff: tools ## Time overprint diff on a fleet beside one ytt process per stamp
	cargo build --locked --release
	hack/cluster run benches/diff.py "$${CARGO_TARGET_DIR:-target}/release/overprint" "$$(hack/reference-ytt)"

bench-offline: ## Time render, explain, lint and test on the catalog beside one ytt process per stamp
	cargo build --locked --release
	benches/offline.py "$${CARGO_TARGET_DIR:-target}/release/overprint" "$$(hack/reference-ytt)" "$${CONFORMANCE:-../shared/conformance}"

bench-fleet: tools ## Time a fleet beside a bare client, and measure its memory (WORKLOADS=1000)
	cargo bench --locked --bench fleet --no-run
	hack/cluster run cargo bench --locked --quiet --bench fleet

lint: ## Check formatting, and run clippy and the other linters
	cargo fmt --all --check
	hack/lint
	cargo clippy --locked --workspace --all-targets -- -D warnings

generate: ## Regenerate crds/, the chart's copy of it, and config/
	cargo run --locked --quiet -- crds --output-dir crds
	hack/generate

check-generated: ## Fail if the chart's CRDs or config/ are stale (a test does so for crds/)
	hack/generate --check

# On Linux the binary is static, so that it runs on any distribution and in an empty image.
STATIC = $(if $(filter Linux,$(shell uname -s)),-C target-feature=+crt-static -C relocation-model=static)

release: ## Build an optimised dist/overprint
	cargo rustc --locked --release --bin overprint -- $(STATIC)
	mkdir -p dist
	cp "$${CARGO_TARGET_DIR:-target}/release/overprint" dist/

dist: release ## Pack it into an archive in dist/
	@hack/dist
