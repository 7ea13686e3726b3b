"""The product on an invented mailbox."""
