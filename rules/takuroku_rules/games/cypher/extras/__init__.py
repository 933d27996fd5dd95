"""What Cypher has beside the check itself."""
