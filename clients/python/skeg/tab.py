import json
import os
import subprocess
from collections.abc import Sequence
from typing import Any

from .binary import binary_path
from .commands import Commands
from .error import SkegError
from .reply import Reply


class Tab(Commands):
    """A named tab of the logged-in browser. The first command starts the daemon, or joins the one that runs.

    name: by default that of the command line's tab
    flags: settings as the command line takes them, such as ["--isolated", "--headed", "false"]
    binary: a skeg program to use in place of the one that was installed with this package
    """

    def __init__(
        self, name: str | None = None, *, flags: Sequence[str] = (), binary: str | os.PathLike[str] | None = None
    ) -> None:
        self._binary = os.fspath(binary or binary_path())
        self._flags = [*flags] if name is None else [*flags, f"--tabname={name}"]

    def _call(self, command: str, args: dict[str, object], timeout_ms: int | None) -> Reply[Any]:
        limit = [] if timeout_ms is None else [f"--timeout={timeout_ms}"]
        # The arguments go by the program's input, where other users cannot see them.
        given = json.dumps({name: value for name, value in args.items() if value is not None}, default=os.fspath)
        words = [self._binary, "call", command, "--json", *self._flags, *limit]
        try:
            ran = subprocess.run(words, input=given, capture_output=True, encoding="utf-8", errors="replace")
        except OSError as error:
            raise SkegError("daemon_error", f"{self._binary} cannot be run: {error}", "check the path") from error
        try:
            answer = json.loads(ran.stdout)
        except ValueError:
            cause = ran.stderr.strip() or f"exit status {ran.returncode}"
            raise SkegError("daemon_error", f"{self._binary} gave no answer: {cause}", "skeg doctor", True) from None
        result, notes = answer["data"] or {}, answer.get("notes", [])
        if answer["success"]:
            return Reply(result["data"], result["text"], notes)
        next_step, acted = answer.get("next", ""), answer.get("acted", False)
        raise SkegError(answer["code"], answer["error"], next_step, acted, notes, result.get("data"))
