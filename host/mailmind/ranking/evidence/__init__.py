"""Evidence for each (message, label) pair: numbers that mean the same in every mailbox.

Each file in kinds/ is one kind, and is found by itself. docs/contributing.md says how to add one.
"""
