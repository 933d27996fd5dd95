"""What the rules give a client to draw: lines, cards, actions and forms."""
