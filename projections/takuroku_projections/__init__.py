"""Views, replays, exports and verification, each computed only from the entries that its reader may read."""
