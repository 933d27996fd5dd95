"""What Steam has beside the check itself."""
