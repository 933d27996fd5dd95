"""The store as the server uses it: without blocking, with snapshots, and with a health check."""
