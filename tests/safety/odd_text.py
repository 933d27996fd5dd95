"""Text that some layer might cut, change or choke on."""

KEPT = [
    "a\0b",
    "line\u2028and\u2029paragraph",
    "\u202eesrever",
    "👩‍👩‍👧🎲𠮷",
    "か\u3099\uffff\x85\x1b[2J",
    "\\u0000 '; -- %s",
]
"""A message keeps each of these exactly."""
NAMES = ["👩‍👩‍👧🎲𠮷", "か\u3099", "שלום", "🎲" * 100]
NOT_NAMES = ["a\0b", "a\u2028b", "\u202eMG", "\u2066MG", "a\nb", "\u3000", "🎲" * 101]
LONE_SURROGATE = "a\ud83cb"
