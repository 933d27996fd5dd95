"""What Yuragi has around the main line of a check."""
