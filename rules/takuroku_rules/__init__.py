"""The rules of the table and of each game. Pure: the clock and the dice are passed in."""
