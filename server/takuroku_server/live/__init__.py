"""A table in play: its log, its commands, its witnesses and its sockets."""
