"""Evidence for each (message, folder) pair: numbers that mean the same in every mailbox."""
