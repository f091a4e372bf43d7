from collections.abc import Sequence

from .commands import ErrorCode


class SkegError(Exception):
    """Every failure of a command."""

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        next: str = "",
        acted: bool = False,
        notes: Sequence[str] = (),
        data: object = None,
    ) -> None:
        super().__init__(code, message)
        self.code: ErrorCode = code
        """Stable. Later versions may add more."""
        self.message = message
        self.next = next
        """What to do about it, in the command line's words."""
        self.acted = acted
        """Input may have reached the page, so a blind retry could act twice."""
        self.notes = list(notes)
        self.data = data
        """What the command has to show all the same, or None."""

    def __str__(self) -> str:
        return f"{self.message} ({self.code})" + (f"\n  next: {self.next}" if self.next else "")
