"""What an operator does to a store: back it up, restore, check, rebuild, move, import and repair."""
