"""The load generator: one kind of socket for every server, and a table that speaks each one's protocol."""
