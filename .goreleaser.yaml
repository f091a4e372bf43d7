# `make release` builds everything into dist/ and publishes nothing.
version: 2
project_name: skeg

before:
  hooks:
    - scripts/package-files.sh

builds:
  - main: ./cmd/skeg
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X skeg/internal/version.Version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - LICENSE
      - README*
      - { src: bin/package/completions/*, dst: completions, strip_parent: true }
      - src: 'bin/package/{{ if eq .Os "windows" }}windows{{ else }}unix{{ end }}/*'
        strip_parent: true

nfpms:
  - formats: [deb]
    maintainer: The skeg project
    description: A real, logged-in Chrome for AI agents and for your voice
    license: Apache-2.0
    section: web
    recommends: ["chromium | chromium-browser | google-chrome-stable"]
    contents:
      - { src: skeg, dst: /usr/bin/agent-browser-session, type: symlink }
      - { src: skeg, dst: /usr/bin/surfagent, type: symlink }
      - { src: bin/package/completions/skeg.bash, dst: /usr/share/bash-completion/completions/skeg }
      - { src: bin/package/completions/_skeg, dst: /usr/share/zsh/vendor-completions/_skeg }
      - { src: bin/package/completions/skeg.fish, dst: /usr/share/fish/vendor_completions.d/skeg.fish }
      - { src: LICENSE, dst: /usr/share/doc/skeg/copyright }

# skeg has no public home yet, so the Makefile points RELEASE_URL at dist/ unless it is given one.
homebrew_casks:
  - skip_upload: true
    description: A real, logged-in Chrome for AI agents and for your voice
    repository: { owner: local, name: homebrew-skeg }
    url:
      template: "{{ .Env.RELEASE_URL }}/{{ .ArtifactName }}"
    custom_block: |
      binary "skeg", target: "agent-browser-session"
      binary "skeg", target: "surfagent"
    completions:
      bash: completions/skeg.bash
      zsh: completions/_skeg
      fish: completions/skeg.fish

# The Makefile reads it from internal/version, so that a package and `go install` give the same number.
snapshot:
  version_template: "{{ .Env.VERSION }}"

changelog:
  disable: true

release:
  disable: true
