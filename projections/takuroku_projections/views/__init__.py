"""What a seat is shown during play: the table, its game and the log's lines."""
