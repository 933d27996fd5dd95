"""What CthulhuTech has beside the check itself."""
