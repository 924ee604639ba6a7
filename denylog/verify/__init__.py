"""Check the rules against a corpus, and begin a corpus from a log."""
