"""Checks that each binary of a package is for its system, and finds its libraries. Nothing here can run a Mac's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import lief

from packager.targets import OLDEST_MACOS, Target

# The libraries that every such system has.
_SYSTEM_LIBRARIES = {
    "windows": r"api-ms-win-.*|(advapi32|bcrypt|bcryptprimitives|iphlpapi|kernel32|msvcrt|ntdll|ole32|oleaut32|pdh"
    r"|powrprof|propsys|psapi|rpcrt4|shell32|shlwapi|user32|version|winmm|ws2_32)\.dll",
    "linux": r"(ld-linux-x86-64|lib(c|m|dl|rt|util|pthread|gcc_s|stdc\+\+))\.so\.\d+",
    "macos": r"/usr/lib/.*|/System/Library/.*",
}


@dataclass(frozen=True)
class Binary:
    system: str
    processor: str
    libraries: list[str]
    oldest_macos: tuple[int, ...] = ()
    is_signed: bool = False


def check_binaries(target: Target, program: Path) -> int:
    """Returns how many there are."""
    files = [file for file in sorted(program.rglob("*")) if file.is_file()]
    present = {file.name.lower() for file in files}
    binaries = {file: kinds for file in files if not file.is_symlink() and (kinds := _read(file))}
    faults = [
        f"{file.relative_to(program)} {fault}"
        for file, kinds in binaries.items()
        for fault in _faults(target, kinds, present)
    ]
    if faults:
        raise SystemExit("\n".join([f"The package for {target.name} would not run:", *faults]))
    return len(binaries)


def _faults(target: Target, kinds: list[Binary], present: set[str]) -> Iterator[str]:
    binary = next((one for one in kinds if (one.system, one.processor) == (target.system, target.processor)), None)
    if not binary:
        yield f"is for {kinds[0].system} on {kinds[0].processor}"
        return
    for library in binary.libraries:
        if Path(library).name.lower() not in present and not re.fullmatch(_SYSTEM_LIBRARIES[target.system], library):
            yield f"needs {library}"
    if binary.oldest_macos > tuple(map(int, OLDEST_MACOS.split("."))):
        yield f"needs a newer macOS than {OLDEST_MACOS}"
    if (binary.system, binary.processor) == ("macos", "arm64") and not binary.is_signed:
        yield "has no signature, which Apple's processors demand"


def _read(file: Path) -> list[Binary]:
    """A Mac's file may hold one binary for each processor."""
    lief.logging.disable()
    if lief.is_elf(file) and (elf := lief.ELF.parse(file)):
        return [Binary("linux", elf.header.machine_type.name.lower(), [str(name) for name in elf.libraries])]
    if lief.is_pe(file) and (pe := lief.PE.parse(file)):
        processor = pe.header.machine.name.lower().replace("amd64", "x86_64")
        return [Binary("windows", processor, [str(name).lower() for name in pe.libraries])]
    if lief.is_macho(file) and (fat := lief.MachO.parse(file)):
        return [_read_macho(one) for one in fat]
    return []


def _read_macho(binary: lief.MachO.Binary) -> Binary:
    oldest = tuple(binary.build_version.minos[:2]) if binary.build_version else ()
    needed = [one.name for one in binary.libraries if one.command != lief.MachO.LoadCommand.TYPE.ID_DYLIB]
    return Binary("macos", binary.header.cpu_type.name.lower(), needed, oldest, binary.has_code_signature)
