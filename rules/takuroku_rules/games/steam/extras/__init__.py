"""Steam's Hot Soul, requests for checks and NPC design."""
