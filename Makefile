# Each target installs what it lacks, and says so first. `make help` lists them.

GOLANGCI_LINT_VERSION := 2.12.2
GORELEASER_VERSION := 2.11.2

GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
GORELEASER := .tools/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
SPEECH_MODELS := .tools/speech-models/installed
CHAT_MODEL := .tools/chat-model/model.gguf
LLAMA_SERVER ?= $(or $(shell command -v llama-server),$(CURDIR)/.tools/llama.cpp/bin/llama-server)
PYTHON_TOOLS := .tools/python/installed
GRID := .tools/selenium-grid
NODE_TOOLS := node_modules/.package-lock.json
BENCH_TOOLS := bench/node_modules/.package-lock.json
VERSION ?= $(shell sed -n 's/^var Version = "\(.*\)"/\1/p' internal/version/version.go)
# Where the Homebrew definition looks for the archives, and the npm package for those of the binaries.
RELEASE_URL ?= file://$(CURDIR)/dist

# The linter's cache holds paths, so one shared with another checkout reports that checkout's files.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

# Browsers compete for the cores, so the steps run one after another even under -j.
.NOTPARALLEL:
.PHONY: eval eval-proof audit audit-proof build clients demo test quick rules test-apps test-grid test-models test-chat-model lint fmt unit soak contracts bench release clean help browser test-programs

build: ## Build bin/skeg
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o bin/skeg ./cmd/skeg

demo: browser build ## Tour the practice site
	bin/skeg demo

comma := ,
test-apps: browser $(NODE_TOOLS) ## Do everyday jobs in five real apps; select with ONLY=gitea,wagtail, repeat with RUNS=3
	@scripts/install-apps.sh $(subst $(comma), ,$(ONLY))
	cd e2e/apps && go test -count=$(or $(RUNS),1) -timeout 60m -tags apps -run 'TestApps/^($(or $(subst $(comma),|,$(ONLY)),.*))$$'

EVAL = cd e2e/eval && go test -count=1 -timeout 0 -tags apps -run 'TestEval/^($(or $(subst $(comma),|,$(ONLY)),.*))$$'
eval: browser ## Give the configured model twenty tasks, at your cost, and print how it did; select with ONLY=demo,gitea
	@$(EVAL)

eval-proof: browser ## See each task's judge fail a model that only claims success, and pass a scripted one
	@$(EVAL) -proof

test-grid: browser $(GRID) ## Test on a real Selenium Grid: a hub and two nodes on loopback
	@scripts/install-system.sh grid
	SKEG_TEST_GRID_JARS='$(CURDIR)/$(GRID)' go test -count=1 -timeout 15m -tags grid ./e2e/grid

test: test-programs lint rules unit contracts ## Run every check and test

# Under -short, testkit.Browser skips the test that asks for a browser. Examples cannot skip, and all start one.
quick: rules ## Run every test that needs no browser
	go test -short -count=1 -vet=off -skip '^Example' ./...

rules:
	node --test internal/inpage/test/*.test.mjs

test-models: test-chat-model test-programs $(SPEECH_MODELS) ## Speak commands through real Whisper and Piper, from Hugging Face, after test-chat-model
	SPEECH_MODELS_PYTHON="$(CURDIR)/$(dir $(SPEECH_MODELS))bin/python" go test -count=1 -timeout 30m -v -run RealModels ./internal/voice

test-chat-model: browser $(LLAMA_SERVER) $(CHAT_MODEL) ## Test the protocols on a real llama.cpp server with a tiny model
	LLAMA_SERVER='$(LLAMA_SERVER)' LLAMA_MODEL='$(CURDIR)/$(CHAT_MODEL)' go test -count=1 -timeout 30m -v -run LlamaCpp ./internal/agent

clients: $(NODE_TOOLS)
	scripts/build-clients.sh

lint: $(GOLANGCI_LINT) $(PYTHON_TOOLS) clients ## Lint and type-check Go, JavaScript, TypeScript, Python, CSS and JSON
	$(GOLANGCI_LINT) run ./...
	node_modules/.bin/biome ci --error-on-warnings .
	node_modules/.bin/tsc --project tsconfig.json
	node_modules/.bin/tsc --project internal/viewer/tsconfig.json
	node_modules/.bin/tsc --project e2e/audit/tsconfig.json
	.tools/python/bin/ruff check --quiet clients/python
	.tools/python/bin/ruff format --quiet --diff clients/python
	.tools/python/bin/mypy --strict --cache-dir .tools/mypy-cache clients/python/skeg

fmt: $(GOLANGCI_LINT) $(NODE_TOOLS) $(PYTHON_TOOLS) ## Format everything
	$(GOLANGCI_LINT) fmt ./...
	node_modules/.bin/biome check --write .
	.tools/python/bin/ruff format clients/python

# Go's cache cannot see that a test builds and runs the binary, hence -count=1.
# Tests wait about as much as they compute, so a few more run at once than there are cores on a small machine.
unit: test-programs $(NODE_TOOLS) ## Run the Go tests, in a real browser, under the race detector
	GORACE=atexit_sleep_ms=0 go test -race -count=1 -p 2 -parallel 3 -timeout 30m ./...

soak: browser ## Check that nothing grows over 10,000 commands, or COMMANDS=N, replay a flow 20 times, and try refs on 400 lists
	go test -count=1 -timeout 60m -v ./e2e/soak -commands $(or $(COMMANDS),10000)
	go test -count=1 -timeout 60m ./e2e -run "FlowOutlastsRedesigns|NoRefActsOnAnotherRecord" -replays 20 -lists 400

audit: browser build ## Walk the real apps at random and check each answer; ONLY=gitea, or URL=…, with SEED= and STEPS=
	@go run ./e2e/audit/run -skeg '$(CURDIR)/bin/skeg' -browser "$$(scripts/find-browser.sh)" -only '$(ONLY)' -url '$(URL)' \
		-seed $(or $(SEED),1) -steps $(or $(STEPS),100) $(if $(VERBOSE),-verbose) $(if $(RANDOM_CLICKS_ARE_SAFE),-random-clicks-are-safe)

audit-proof: browser ## Break skeg in one way for each of the audit's checks, and see each caught
	go test -count=1 -v -run 'BrokenSkeg|LateWrite|OtherWords' ./e2e/audit -break-skeg

contracts: browser build ## Run the gauntlet and the compatibility checks in ../shared
	@scripts/install-system.sh xvfb
	@scripts/contracts.sh $(ONLY)

bench: browser build $(BENCH_TOOLS) ## Compare with the peers; select with ONLY=snapshots,tokens PEERS=agent-browser
	@scripts/install-system.sh xvfb speech
	@node bench/run.mjs --browser "$$(scripts/find-browser.sh)" --only '$(ONLY)' --peers '$(PEERS)'

release: $(GORELEASER) clients ## Build archives, a .deb, npm packages, wheels and a Homebrew definition in dist/, and publish nothing
	VERSION='$(VERSION)' RELEASE_URL='$(RELEASE_URL)' $(GORELEASER) release --snapshot --clean
	scripts/pack-clients.sh '$(VERSION)' '$(RELEASE_URL)'

clean: ## Remove what was built or installed in this directory
	rm -rf bin dist .tools node_modules bench/node_modules
	rm -rf clients/typescript/lib clients/typescript/src/commands.ts clients/python/skeg/commands.py

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile

browser:
	@scripts/install-system.sh browser

test-programs:
	@scripts/install-system.sh browser xvfb speech

$(GOLANGCI_LINT):
	@scripts/install-tool.sh golangci-lint $(GOLANGCI_LINT_VERSION) github.com/golangci/golangci-lint/v2/cmd/golangci-lint

$(GORELEASER):
	@scripts/install-tool.sh goreleaser $(GORELEASER_VERSION) github.com/goreleaser/goreleaser/v2

$(SPEECH_MODELS): scripts/speech-models/requirements.txt
	@echo "Installing Whisper's and Piper's Python packages in $(@D)"
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

$(CURDIR)/.tools/llama.cpp/bin/llama-server:
	@command -v micromamba >/dev/null || { echo "Put llama.cpp's llama-server on PATH, or install micromamba, and run this again." >&2; exit 1; }
	@echo "Installing llama.cpp from conda-forge in .tools/llama.cpp"
	micromamba create --yes --quiet --prefix '$(CURDIR)/.tools/llama.cpp' --channel conda-forge 'llama.cpp=*=cpu*'

$(CHAT_MODEL): scripts/chat-model/requirements.txt scripts/chat-model/convert.py
	@echo "Downloading SmolLM2-135M-Instruct from Hugging Face, and converting it in $(@D)"
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	$(@D)/bin/python scripts/chat-model/convert.py HuggingFaceTB/SmolLM2-135M-Instruct $@.part
	@mv $@.part $@

$(PYTHON_TOOLS): clients/python/requirements.txt
	@echo "Installing ruff and mypy in $(@D)"
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

$(GRID): e2e/grid/pom.xml
	@scripts/install-system.sh grid
	@echo "Installing Selenium Grid from Maven Central into $@"
	@rm -rf $@ $@.part
	@mvn --batch-mode --quiet --file $< dependency:copy-dependencies -DoutputDirectory='$(CURDIR)/$@.part'
	@mv $@.part $@

$(NODE_TOOLS): package-lock.json
	@scripts/install-node-packages.sh .

$(BENCH_TOOLS): bench/package-lock.json
	@scripts/install-node-packages.sh bench
