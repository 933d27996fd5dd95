"""Characters in and out: CCFOLIA's JSON, Udonarium's XML and zip, and our own file. See docs/characters.md."""

from takuroku_projections.character_files.draft import Draft
from takuroku_projections.character_files.files import CharacterFormat, read_characters, write_character
from takuroku_projections.character_files.limits import MAX_FILE_BYTES
from takuroku_projections.character_files.sheet_targets import targets

__all__ = ["MAX_FILE_BYTES", "CharacterFormat", "Draft", "read_characters", "targets", "write_character"]
