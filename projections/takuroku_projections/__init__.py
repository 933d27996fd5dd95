"""What people read, folded from the entries that they may read. Pure."""
