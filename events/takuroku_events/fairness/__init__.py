"""Dice that nobody can choose, and the check that a draw was made that way."""
