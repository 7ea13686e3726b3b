"""The user's own tags. Unlike folders, a message may have several or none, so each has a chance of its own."""
