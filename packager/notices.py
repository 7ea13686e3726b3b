"""The licences of all that a package holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

FILE_NAME = "THIRD-PARTY-NOTICES.txt"
# What SQLite calls its dedication. It asks for no notice.
_PUBLIC_DOMAIN = "blessing"
_RULE = "=" * 78


@dataclass(frozen=True)
class Notice:
    name: str
    version: str
    licence: str
    texts: tuple[str, ...]


def licence_texts(paths: Iterable[Path]) -> tuple[str, ...]:
    texts = (path.read_text("utf-8", "replace").strip() for path in sorted(paths) if path.is_file())
    return tuple(dict.fromkeys(texts))


def write_notices(file: Path, notices: Iterable[Notice]) -> None:
    ordered = sorted(notices, key=lambda notice: notice.name.lower())
    if bare := [notice.name for notice in ordered if not notice.texts and notice.licence != _PUBLIC_DOMAIN]:
        raise SystemExit(f"No licence text comes with {', '.join(bare)}. Pin a release that has one.")
    headings = [f"{notice.name} {notice.version} ({notice.licence})" for notice in ordered]
    parts = ["MailMind comes with this software, each under its own licence.", "\n".join(headings)]
    for heading, notice in zip(headings, ordered, strict=True):
        parts += [f"{_RULE}\n{heading}\n{_RULE}", *notice.texts]
    file.write_text("\n\n".join(parts) + "\n", "utf-8")
