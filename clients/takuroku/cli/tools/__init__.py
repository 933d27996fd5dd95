"""The commands that need neither a server nor an archive."""
