from dataclasses import dataclass
from typing import Generic, TypeVar

Data = TypeVar("Data")


@dataclass(frozen=True)
class Reply(Generic[Data]):
    """What a command gives."""

    data: Data
    text: str
    """What the command line prints, which is also what a model should read."""
    notes: list[str]
    """Warnings and side facts."""

    def __str__(self) -> str:
        return self.text
