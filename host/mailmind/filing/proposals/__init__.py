"""Proposes folders for mail that fits none: what belongs together, why, and what to call it."""
