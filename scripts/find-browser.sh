#!/bin/sh
# Prints the path of the browser that checks and benchmarks use, or exits 1 if there is none.
for candidate in "${SKEG_EXECUTABLE_PATH:-}" "${AGENT_BROWSER_EXECUTABLE_PATH:-}" \
	chromium chromium-browser google-chrome google-chrome-stable microsoft-edge brave-browser \
	"/Applications/Chromium.app/Contents/MacOS/Chromium" \
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" \
	"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge" \
	"/Applications/Brave Browser.app/Contents/MacOS/Brave Browser"; do
	[ -n "$candidate" ] && command -v "$candidate" && exit 0
done
exit 1
