"""The server: seats, live tables, fan-out and the page."""
