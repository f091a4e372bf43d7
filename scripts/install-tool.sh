#!/bin/sh
# Installs a pinned Go program as .tools/NAME-VERSION/bin/NAME.
# usage: install-tool.sh NAME VERSION GO_PACKAGE
set -eu
name=$1 version=$2 package=$3
prefix=$(pwd)/.tools/$name-$version

# conda-forge's build arrives in seconds; compiling takes minutes but needs only Go.
if command -v micromamba >/dev/null 2>&1; then
	echo "Installing $name $version into .tools from conda-forge"
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge --no-deps "$name=$version" && exit 0
fi
echo "Installing $name $version into .tools with go install, which takes a few minutes"
GOBIN=$prefix/bin go install "$package@v$version"
