"""Builds the packages that users download: an ordinary Python with MailMind's wheels in it, and an installer."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
