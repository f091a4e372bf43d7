#!/bin/sh
# Runs the checks in ../shared against bin/skeg: all of them, or those named.
# usage: contracts.sh [field,gauntlet,cli,http,headed]
set -eu
cd "$(dirname "$0")/.."
shared=../shared
skeg=$(pwd)/bin/skeg

if [ ! -d $shared ]; then
	echo "Skipping the gauntlet and the compatibility checks: $shared is not here."
	exit 0
fi
AGENT_BROWSER_EXECUTABLE_PATH=$(scripts/find-browser.sh)
export AGENT_BROWSER_EXECUTABLE_PATH

check_gauntlet() { node $shared/gauntlet/run.mjs --cli "$skeg"; }

check_field() { node $shared/gauntlet/run.mjs --cli "$skeg" --cases $shared/gauntlet/field; }

# Some of Chrome's own prompts show only in a window. On Linux that gets a display of its own.
check_headed() {
	set -- node $shared/gauntlet/run.mjs --cli "$skeg" --cases $shared/gauntlet/field --only prompts --headed
	if [ "$(uname)" = Linux ]; then set -- env -u WAYLAND_DISPLAY xvfb-run --auto-servernum --server-args '-screen 0 1400x900x24' "$@"; fi
	"$@"
}

check_cli() { python3 $shared/compat/check_cli.py "$skeg" --only core.,fork.,a.,b. --slow 8; }

# A subshell, so that the variables and the trap end with the check.
check_http() (
	SKEG_SOCKET_DIR=$(mktemp -d /tmp/skeg.XXXXXX) || exit 1 # a socket's path must be short
	API_PORT=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
	export SKEG_SOCKET_DIR API_PORT SKEG_HEADED=false
	unset CDP_PORT CHROME_USER_DATA_DIR
	log=$SKEG_SOCKET_DIR/start.log
	"$skeg" start >"$log" 2>&1 &
	server=$!
	trap 'kill $server 2>/dev/null; "$skeg" kill 2>/dev/null; wait $server; rm -rf "$SKEG_SOCKET_DIR"' EXIT
	trap 'exit 1' INT TERM

	deadline=$(($(date +%s) + 60))
	until "$skeg" health >/dev/null 2>&1; do
		if ! kill -0 $server 2>/dev/null || [ "$(date +%s)" -gt $deadline ]; then
			echo "skeg start did not come up:" && cat "$log"
			exit 1
		fi
		sleep 0.2
	done
	python3 $shared/compat/check_http.py "http://127.0.0.1:$API_PORT" --slow 8
)

names=$(echo "${1:-field,gauntlet,cli,http,headed}" | tr , ' ')
for name in $names; do
	case $name in
	field | gauntlet | cli | http | headed) ;;
	*) echo "Unknown check '$name'; choose from field, gauntlet, cli, http and headed." >&2 && exit 2 ;;
	esac
done

if [ "$names" = "$name" ]; then
	echo "== $name"
	"check_$name" || { echo "Failed: $name" >&2 && exit 1; }
	exit 0
fi

# The checks mostly wait, so they run side by side, and each prints when it has ended. One failure does not stop the rest.
# Three browsers fill two cores, so the longest checks start first and the short ones follow.
# xargs rather than &, whose jobs would ignore Ctrl+C.
echo "Running side by side: $names"
echo "$names" | xargs -n 1 -P 3 sh -c 'output=$(scripts/contracts.sh "$0" 2>&1); status=$?; printf "%s\n" "$output"; exit $status' || exit 1
