"""Ranking folders for a message. Nothing here does I/O."""
