"""The log: entries, their hash chain, fair dice, archives, wire frames and the store."""
