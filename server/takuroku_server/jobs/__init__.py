"""Heavy reads and calculations, run away from the event loop."""
