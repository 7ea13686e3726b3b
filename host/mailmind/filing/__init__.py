"""What is particular to folders: their roles, their identity, their accounts, and suggestions as people read them."""
