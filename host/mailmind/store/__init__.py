"""What MailMind keeps on disk."""
