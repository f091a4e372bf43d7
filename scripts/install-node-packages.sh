#!/bin/sh
# Installs the packages that DIRECTORY/package-lock.json pins.
# usage: install-node-packages.sh DIRECTORY
set -eu
if ! command -v npm >/dev/null 2>&1; then
	echo "The checks and benchmarks need Node.js 20 or later, with npm. Install it and run this again." >&2
	exit 1
fi
echo "Installing the packages in $1/package.json with npm ci"
cd "$1"
npm ci --no-audit --no-fund --ignore-scripts
