"""From raw mail to the features that MailMind learns."""
