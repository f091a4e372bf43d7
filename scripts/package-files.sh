#!/bin/sh
# Writes what releases carry beside the program into bin/package: completions, and the two older command names.
set -eu
out=bin/package
rm -rf $out
mkdir -p $out/completions $out/unix $out/windows

CGO_ENABLED=0 go build -trimpath -o $out/unix/skeg ./cmd/skeg
$out/unix/skeg completion bash >$out/completions/skeg.bash
$out/unix/skeg completion zsh >$out/completions/_skeg
$out/unix/skeg completion fish >$out/completions/skeg.fish
rm $out/unix/skeg

for name in agent-browser-session surfagent; do
	ln -s skeg $out/unix/$name
	# Making a link takes a privilege on Windows.
	printf '@"%%~dp0skeg.exe" %%*\r\n' >$out/windows/$name.cmd
done
