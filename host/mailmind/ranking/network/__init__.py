"""The address network of Peter Gorniak, "MailMind: A Connectionist E-Mail Sorting Agent" (1999)."""
