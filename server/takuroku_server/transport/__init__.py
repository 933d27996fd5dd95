"""The two protocol classes that uvicorn is given: what a connection is before it reaches the application."""
