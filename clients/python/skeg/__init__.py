"""Drive a real, logged-in Chrome. The types of all results are in skeg.commands."""

from .binary import binary_path
from .commands import Effect, ErrorCode
from .error import SkegError
from .reply import Reply
from .tab import Tab

__all__ = ["Effect", "ErrorCode", "Reply", "SkegError", "Tab", "binary_path"]
