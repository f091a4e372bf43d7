#!/bin/sh
# Installs, with the system's package manager, whichever of the named needs is missing.
# usage: install-system.sh [browser] [xvfb] [speech] [grid]
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

missing=
for need in "$@"; do
	case $need in
	browser) "$(dirname "$0")/find-browser.sh" >/dev/null || missing="$missing chromium" ;;
	xvfb) [ "$(uname)" != Linux ] || has Xvfb || missing="$missing xvfb" ;;
	speech)
		has flite || missing="$missing flite"
		has sox || missing="$missing sox"
		has pocketsphinx_continuous || has pocketsphinx || missing="$missing pocketsphinx"
		;;
	grid)
		has java || missing="$missing java"
		has mvn || missing="$missing maven"
		has chromedriver || missing="$missing chromedriver"
		;;
	*) echo "install-system.sh: unknown need '$need'; choose from browser, xvfb, speech and grid" >&2 && exit 2 ;;
	esac
done
[ -n "$missing" ] || exit 0

manager=
for candidate in apt-get dnf brew; do
	if has $candidate; then manager=$candidate && break; fi
done
if [ -z "$manager" ]; then
	echo "Missing:$missing. There is no apt-get, dnf or brew here; install them yourself and run this again." >&2
	exit 1
fi

packages=
for program in $missing; do
	case $manager:$program in
	apt-get:xvfb) names="xvfb xauth" ;;
	apt-get:pocketsphinx) names="pocketsphinx pocketsphinx-en-us" ;;
	apt-get:java) names="default-jre-headless" ;;
	apt-get:chromedriver) names="chromium-driver" ;;
	brew:java) names="openjdk" ;;
	dnf:xvfb) names="xorg-x11-server-Xvfb" ;;
	dnf:pocketsphinx) names="pocketsphinx pocketsphinx-models" ;;
	brew:pocketsphinx) names="cmu-pocketsphinx" ;;
	*) names=$program ;;
	esac
	packages="$packages $names"
done

sudo=
[ "$(id -u)" = 0 ] || [ $manager = brew ] || sudo="sudo "
echo "Installing with $sudo$manager:$packages"
# shellcheck disable=SC2086 # the lists are meant to split into words
case $manager in
apt-get)
	$sudo apt-get update -qq
	# Debian only recommends it, but without it Chromium starts only where users may make namespaces.
	case "$packages " in *" chromium "*) ! apt-cache show chromium-sandbox >/dev/null 2>&1 || packages="$packages chromium-sandbox" ;; esac
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		-o DPkg::Lock::Timeout=300 $packages >/dev/null
	;;
dnf) $sudo dnf install -y -q $packages ;;
brew) brew install $packages ;;
esac
