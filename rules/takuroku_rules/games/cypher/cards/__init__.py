"""What each seat sees of a check, and may do now."""
