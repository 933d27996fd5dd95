"""What is typed in the chat box, who reads it, and later edits to it."""
