"""Would the user file it there at all? Most mail is left, archived or deleted."""
