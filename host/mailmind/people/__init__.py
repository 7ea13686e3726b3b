"""What each correspondent is to the user."""
