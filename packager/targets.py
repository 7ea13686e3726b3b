"""The systems that there are packages for."""

from dataclasses import dataclass
from typing import Literal

PYTHON = "3.13"
# scipy needs 12 on Apple's processors, and `readlink -f` came with 12.3.
OLDEST_MACOS = "12.3"
OLDEST_GLIBC = "2.28"


@dataclass(frozen=True)
class Target:
    name: str
    system: Literal["windows", "linux", "macos"]
    processor: Literal["x86_64", "arm64"]
    conda_platform: str
    wheel_platform: str
    """As uv spells it."""
    file: str
    """It has no version, so that a link to the latest release stays right."""

    @property
    def library(self) -> str:
        """Where the standard library lies within the program."""
        return "Lib" if self.system == "windows" else f"lib/python{PYTHON}"

    @property
    def site_packages(self) -> str:
        return f"{self.library}/site-packages"


WINDOWS = Target("windows", "windows", "x86_64", "win-64", "x86_64-pc-windows-msvc", "mailmind-setup.exe")
LINUX = Target(
    "linux",
    "linux",
    "x86_64",
    "linux-64",
    f"x86_64-manylinux_{OLDEST_GLIBC.replace('.', '_')}",
    "mailmind-linux.tar.gz",
)
MACS = (
    Target("macos-apple", "macos", "arm64", "osx-arm64", "aarch64-apple-darwin", "mailmind-macos-apple.tar.gz"),
    Target("macos-intel", "macos", "x86_64", "osx-64", "x86_64-apple-darwin", "mailmind-macos-intel.tar.gz"),
)
TARGETS = (WINDOWS, LINUX, *MACS)
