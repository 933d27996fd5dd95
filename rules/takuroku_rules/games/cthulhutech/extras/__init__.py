"""CthulhuTech's Drama Points."""
