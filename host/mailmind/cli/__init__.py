"""The `mailmind` command."""
