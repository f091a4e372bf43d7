#!/bin/sh
# Packs the binaries that GoReleaser has left in dist/ as npm packages and wheels.
# usage: pack-clients.sh VERSION RELEASE_URL
set -eu
version=$1 url=$2
set --
for binary in dist/skeg_*/skeg*; do
	set -- "$@" "$(echo "$binary" | cut -d _ -f 2,3 | tr _ /)=$binary"
done
CGO_ENABLED=0 go run -trimpath ./clients/pack -version "$version" -url "$url" -out dist "$@"
