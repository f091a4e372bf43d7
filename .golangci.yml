version: "2"

run:
  tests: true
  build-tags: [apps]
  allow-parallel-runners: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [skeg]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [depguard, durationcheck, errorlint, gochecknoinits, nolintlint, unconvert, wastedassign]
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test may assemble any layers that it needs.
      - path: _test\.go$
        linters: [depguard]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # Some messages are sentences whose wording scripts match (ST1005); the QF checks are matters of taste.
      checks: [all, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022, -QF*]
    # Imports run one way, down this list; docs/architecture.md draws it. A layer may use those before it.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files:
            - "**/internal/fault/**"
            - "**/internal/keys/**"
            - "**/internal/address/**"
            - "**/internal/config/**"
            - "**/internal/selector/**"
            - "**/internal/trust/**"
            - "**/internal/turn/**"
            - "**/internal/version/**"
          allow:
            [skeg/internal/fault, skeg/internal/address, skeg/internal/keys, skeg/internal/config, skeg/internal/selector,
             skeg/internal/version]
          deny:
            - { pkg: skeg, desc: a leaf imports only other leaves }
        foundations:
          list-mode: lax
          files:
            - "**/internal/cdp/**"
            - "**/internal/chrome/**"
            - "**/internal/inpage/**"
            - "**/internal/snapshot/**"
            - "**/internal/effect/**"
            - "**/internal/markdown/**"
            - "**/internal/pixels/**"
            - "**/internal/demo/**"
            - "**/internal/actionlog/**"
          allow:
            [skeg/internal/fault, skeg/internal/address, skeg/internal/keys, skeg/internal/config, skeg/internal/selector,
             skeg/internal/version, skeg/internal/trust, skeg/internal/cdp, skeg/internal/snapshot, skeg/internal/effect]
          deny:
            - { pkg: skeg, desc: a foundation imports only leaves, cdp, snapshot and effect }
        work:
          list-mode: lax
          files:
            - "**/internal/work/**"
          allow: [skeg/internal/address, skeg/internal/snapshot, skeg/internal/effect]
          deny:
            - { pkg: skeg, desc: "work is a pure leaf: events in, verdicts out" }
        page:
          list-mode: lax
          files:
            - "**/internal/page/**"
          allow:
            [skeg/internal/fault, skeg/internal/address, skeg/internal/keys, skeg/internal/config, skeg/internal/selector,
             skeg/internal/version, skeg/internal/cdp, skeg/internal/inpage, skeg/internal/snapshot, skeg/internal/effect,
             skeg/internal/work, skeg/internal/markdown]
          deny:
            - { pkg: skeg, desc: it lies above this layer }
        browser:
          list-mode: lax
          files:
            - "**/internal/browser/**"
          allow:
            [skeg/internal/fault, skeg/internal/address, skeg/internal/keys, skeg/internal/config, skeg/internal/selector,
             skeg/internal/version, skeg/internal/cdp, skeg/internal/inpage, skeg/internal/snapshot, skeg/internal/effect,
             skeg/internal/guard, skeg/internal/secret,
             skeg/internal/chrome, skeg/internal/page, skeg/internal/turn]
          deny:
            - { pkg: skeg, desc: it lies above this layer }
        command:
          list-mode: lax
          files:
            - "**/internal/command/**"
            - "**/internal/surfagent/**"
          allow:
            [skeg/internal/fault, skeg/internal/address, skeg/internal/keys, skeg/internal/config, skeg/internal/selector,
             skeg/internal/version, skeg/internal/cdp, skeg/internal/inpage, skeg/internal/snapshot, skeg/internal/effect,
             skeg/internal/guard, skeg/internal/secret,
             skeg/internal/chrome, skeg/internal/page, skeg/internal/browser, skeg/internal/command, skeg/internal/turn,
             skeg/internal/pixels]
          deny:
            - { pkg: skeg, desc: it lies above this layer }
        engine:
          list-mode: lax
          files:
            - "**/internal/engine/**"
          allow:
            [skeg/internal/fault, skeg/internal/address, skeg/internal/keys, skeg/internal/config, skeg/internal/selector,
             skeg/internal/version, skeg/internal/cdp, skeg/internal/inpage, skeg/internal/snapshot, skeg/internal/effect,
             skeg/internal/guard, skeg/internal/secret,
             skeg/internal/chrome, skeg/internal/page, skeg/internal/browser, skeg/internal/command,
             skeg/internal/surfagent, skeg/internal/actionlog, skeg/internal/turn]
          deny:
            - { pkg: skeg, desc: it lies above this layer }
        daemon:
          list-mode: lax
          files:
            - "**/internal/daemon/**"
          allow:
            [skeg/internal/fault, skeg/internal/address, skeg/internal/keys, skeg/internal/config, skeg/internal/selector,
             skeg/internal/version, skeg/internal/cdp, skeg/internal/inpage, skeg/internal/snapshot, skeg/internal/effect,
             skeg/internal/guard, skeg/internal/secret,
             skeg/internal/chrome, skeg/internal/page, skeg/internal/browser, skeg/internal/command,
             skeg/internal/engine, skeg/internal/turn]
          deny:
            - { pkg: skeg, desc: it lies above this layer }
        faces:
          list-mode: lax
          files:
            - "**/internal/grammar/**"
            - "**/internal/output/**"
            - "**/internal/cli/**"
            - "**/internal/httpapi/**"
            - "**/internal/mcp/**"
            - "**/internal/viewer/**"
            - "**/internal/agent/**"
            - "**/internal/voice/**"
          deny:
            - { pkg: skeg/internal/browser, desc: a face holds no browser logic }
            - { pkg: skeg/internal/cdp, desc: a face holds no browser logic }
            - { pkg: skeg/internal/inpage, desc: a face holds no browser logic }
            - { pkg: skeg/internal/page, desc: a face holds no browser logic }
        below-the-cli:
          list-mode: lax
          files:
            - "**/internal/**"
            - "!**/internal/cli/**"
          deny:
            - { pkg: skeg/internal/cli, desc: only cmd/skeg imports the CLI; grammar and output are below it }
        agent:
          list-mode: lax
          files:
            - "**/internal/agent/**"
          deny:
            - { pkg: skeg/internal/voice, desc: voice imports agent }
