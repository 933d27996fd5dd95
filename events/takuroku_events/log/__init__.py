"""The log's format: entries, their bodies and readers, signatures and archives."""
