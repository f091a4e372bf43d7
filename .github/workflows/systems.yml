# Builds skeg, runs its tour in the runner's own Chrome, and runs the tests that need no browser.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    env:
      SKEG_HEADED: "false"
    steps:
      # Tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Build
        run: CGO_ENABLED=0 go build -o bin/ ./cmd/skeg
      - name: Doctor
        run: bin/skeg doctor
      - name: Tour
        run: bin/skeg demo
      # The two lines of make quick, since Windows may have no make.
      - name: Quick tests
        if: ${{ !cancelled() }}
        run: |
          node --test internal/inpage/test/*.test.mjs
          go test -short -count=1 -vet=off -skip '^Example' ./...
