"""The JSON of an answer, read by attributes. A subclass only declares the names and their types."""

import functools
import typing
from typing import TYPE_CHECKING, Any

from . import _native


class Record:
    """A part that was not asked for, or does not apply, is `None`."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def to_dict(self) -> dict[str, Any]:
        """The same as dictionaries and lists, as `--json` prints it."""
        return self._data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        kind: type = type(self)
        parts = (f"{name}={getattr(self, name)!r}" for name in _parts(kind) if name in self.to_dict())
        return f"{kind.__name__}({', '.join(parts)})"

    # Hidden from type checkers, so that they still catch a misspelt name.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            parts = _parts(type(self))
            if name not in parts:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            value, kind = self.to_dict().get(name), parts[name]
            if kind and value is not None:
                value = [kind(item) for item in value] if isinstance(value, list) else kind(value)
            setattr(self, name, value)
            return value


class Report(Record):
    """A whole answer. `str` gives the words that the command line prints."""

    def __init__(self, reply: _native.Reply) -> None:
        self._reply = reply
        self._data = {}

    def to_dict(self) -> dict[str, Any]:
        if not self._data:
            self._data = self._reply.data()
        return self._data

    def __str__(self) -> str:
        return self._reply.text()


@functools.cache
def _parts(record: type) -> dict[str, type[Record] | None]:
    """Each declared name, with the kind of record that it holds, if any."""
    return {name: _record_in(hint) for name, hint in typing.get_type_hints(record).items()}


def _record_in(hint: object) -> type[Record] | None:
    inner = typing.get_args(hint)
    if not inner and isinstance(hint, type) and issubclass(hint, Record):
        return hint
    return next(filter(None, map(_record_in, inner)), None)
