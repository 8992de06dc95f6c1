"""What spans the other apps: reception, the work queue, search, and a record's whole story."""
