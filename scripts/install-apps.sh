#!/bin/sh
# Installs the real apps that skeg is tested on, each in .tools/apps/NAME. One that is there at its pinned version is kept.
# usage: install-apps.sh [gitea] [jupyterlab] [wagtail] [node-red] [streamlit]     (all five if none is named)
set -eu
cd "$(dirname "$0")/.."
mkdir -p .tools/apps
# A Python environment records its own path, so links are resolved first.
apps=$(cd .tools/apps && pwd -P)

need() {
	command -v "$1" >/dev/null 2>&1 && return
	echo "$app needs $2. Install that and run this again." >&2
	exit 1
}

with_conda() {
	need micromamba "micromamba, or else $pins as $prefix/bin/$app"
	micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
}

with_pip() {
	need python3 "Python 3.11 or later, with venv"
	python3 -m venv "$prefix"
	"$prefix/bin/pip" install --quiet --disable-pip-version-check "$@"
}

with_npm() {
	need npm "Node.js 20 or later, with npm"
	npm install --global --prefix "$prefix" --no-audit --no-fund --ignore-scripts --loglevel error "$@"
}

[ $# -gt 0 ] || set -- gitea jupyterlab wagtail node-red streamlit
for app in "$@"; do
	case $app in
	gitea) how=with_conda pins="gitea=1.25.5" ;;
	jupyterlab) how=with_pip pins="jupyterlab==4.7.0 jupyter_server==2.21.3 ipykernel==7.4.0" ;;
	wagtail) how=with_pip pins="wagtail==8.1.1 Django==5.2.20" ;;
	node-red) how=with_npm pins="node-red@4.1.18" ;;
	streamlit) how=with_pip pins="streamlit==1.69.0 pandas==3.1.2" ;;
	*) echo "install-apps.sh: unknown app '$app'; choose from gitea, jupyterlab, wagtail, node-red and streamlit" >&2 && exit 2 ;;
	esac
	prefix=$apps/$app
	if [ $app = gitea ]; then
		need git git
		# Gitea is one file, which a person without micromamba may have put there.
		"$prefix/bin/gitea" --version 2>/dev/null | grep -q "version v\{0,1\}${pins#*=} " && continue
	fi
	[ "$(cat "$prefix/pins" 2>/dev/null)" != "$pins" ] || continue
	echo "Installing $pins in .tools/apps/$app"
	rm -rf "$prefix"
	# shellcheck disable=SC2086 # the list is meant to split into words
	$how $pins
	echo "$pins" >"$prefix/pins"
done
