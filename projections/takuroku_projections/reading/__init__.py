"""Reading a log as one seat may, with later edits and rulings applied."""
