"""The small types and limits that all the rules share."""
