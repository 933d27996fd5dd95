"""Looking back: past moments, pages of the log, search, sheet history and statistics."""
