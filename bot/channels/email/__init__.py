"""Email, read by IMAP and answered by SMTP."""
