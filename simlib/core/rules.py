"""A rule is declared once, as a dataclass field. Its checks, flags and controls all come from there."""

import re
from dataclasses import Field, dataclass, field, fields
from typing import Any, Self

from simlib.core.checks import flag, one_of, whole


def rule(default: Any, about: str, span: tuple[int, int] | None = None) -> Any:
    """A field of `Rules`. `span` holds the lowest and the highest value of a whole number."""
    return field(default=default, metadata={"about": about, "span": span})


def rule_fields(kind: Any) -> dict[str, Field[Any]]:
    return {each.name: each for each in fields(kind)}


def typed_value(name: str, text: Any) -> Any:
    """What a person means by text in a box or after a flag. The rest is left for the checks to refuse."""
    if not isinstance(text, str):
        return text
    if not (text := text.strip()):
        return None
    if name == "board":
        return text
    if name == "colours":
        return [typed_value("", part) for part in text.replace(",", " ").split()]
    if re.fullmatch(r"-?(\d{1,30}|\d{1,3}([,_ ]\d{3}){1,9})", text):
        return int(re.sub("[,_ ]", "", text))
    return float(text) if name == "pace" and re.fullmatch(r"\d*\.\d+", text) else text


def in_words(name: str, value: Any) -> str:
    """Such as "no lap" or "pile size 7"."""
    words = name.replace("_", " ")
    if isinstance(value, bool):
        return words if value else f"no {words}"
    return f"{words} {getattr(value, 'name', value)}"


@dataclass(frozen=True, kw_only=True, repr=False)
class BaseRules:
    def __post_init__(self) -> None:
        for name, each in rule_fields(self).items():
            value = getattr(self, name)
            if isinstance(each.default, bool):
                self._keep(name, flag(name, value))
            elif each.metadata["span"] and not (value is None and each.default is None):
                self._keep(name, whole(name, value, *each.metadata["span"]))

    def _keep(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    @property
    def seats(self) -> int:
        """How many play."""
        return 1

    def changes(self) -> dict[str, Any]:
        """The fields that differ from the standard game."""
        standard = type(self)()
        values = {name: getattr(self, name) for name in rule_fields(self)}
        return {name: value for name, value in values.items() if value != getattr(standard, name)}

    def changes_in_words(self) -> list[str]:
        return [in_words(name, value) for name, value in self.changes().items()]

    def to_dict(self) -> dict[str, Any]:
        """Every field, as JSON can hold it."""
        return {name: getattr(self, name) for name in rule_fields(self)}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        """The reverse of `to_dict`. A field that is left out keeps its default."""
        for name in values:
            one_of("rule", name, rule_fields(cls))
        return cls(**values)

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in self.changes().items())})"
