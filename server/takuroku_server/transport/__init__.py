"""The HTTP and websocket protocol classes that uvicorn is given, below the application."""
