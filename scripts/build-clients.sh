#!/bin/sh
# Writes the clients' methods and types from the command table, and compiles the TypeScript one, which checks its types.
set -eu
CGO_ENABLED=0 go run -trimpath ./clients/generate
rm -rf clients/typescript/lib
node_modules/.bin/tsc --project clients/typescript/tsconfig.json
