"""Connecting the host and the add-on to Thunderbird."""
