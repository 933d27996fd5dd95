"""Text in both of the product's languages."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec import Struct

Language = Literal["ja", "en"]


class Text(Struct, frozen=True, gc=False):
    ja: str
    en: str

    @classmethod
    def of(cls, value: object) -> Self:
        """Something that reads the same in both languages: a number, or a user's own words."""
        text = str(value)
        return cls(text, text)

    def __getitem__(self, language: Language) -> str:
        return self.ja if language == "ja" else self.en

    def __add__(self, other: "Text") -> "Text":
        return Text(self.ja + other.ja, self.en + other.en)

    def fill(self, **values: object) -> "Text":
        """Fill this template's `{names}`. A value that is itself a `Text` goes in in the matching language."""
        ja, en = values.copy(), values.copy()
        for key, value in values.items():
            if isinstance(value, Text):
                ja[key], en[key] = value.ja, value.en
        return Text(self.ja.format_map(ja), self.en.format_map(en))


def listed(items: Iterable[Text | str]) -> Text:
    texts = [item if isinstance(item, Text) else Text.of(item) for item in items]
    return Text("、".join([text.ja for text in texts]), ", ".join([text.en for text in texts]))
