"""What a live client checks, and its part as a witness. No I/O. `clients/web/src/trust` does the same in the page."""
