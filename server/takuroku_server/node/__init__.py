"""One running server, and who may reach its tables."""
