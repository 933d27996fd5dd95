"""Character sheets, and the layout that each game gives them."""
