import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from .error import SkegError


@cache
def binary_path() -> Path:
    """The path of the skeg program that was installed with this package."""
    name = "skeg.exe" if sys.platform == "win32" else "skeg"
    packages = Path(__file__).parent.parent
    installed = metadata.distributions(name="skeg", path=[str(packages)])
    recorded = [Path(file.locate()) for wheel in installed for file in wheel.files or [] if file.name == name]
    # pip install --target puts it in bin, and records another place.
    for path in [packages / "bin" / name, *recorded]:
        if path.is_file():
            return path.resolve()
    raise SkegError(
        "daemon_error",
        "the skeg program was not installed with this package",
        "install the wheel that make release builds, or give Tab a binary",
    )
