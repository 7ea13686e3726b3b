"""Mail on disk: mbox, Maildir, Google Takeout and Thunderbird's profiles."""
