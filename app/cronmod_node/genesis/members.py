"""A JSON object that is read member by member, by the same rules as a whole message."""

from collections.abc import Callable
from typing import Any, TypeVar

from cronmod.sdk.cosmos_json import scalars
from cronmod.sdk.cosmos_json.document import join_path
from cronmod.sdk.errors import InvalidRequestError, located

T = TypeVar("T")


class Members:
    def __init__(self, value: object, path: str, *names: str) -> None:
        self._path = path
        if not isinstance(value, dict):
            raise scalars.mismatch("an object", value).at(join_path(path, []))
        spellings = {key: name for name in names for key in (name, _camel_case(name))}
        self._values: dict[str, Any] = {}
        for key, item in value.items():
            with located(self.place(key)):
                if (name := spellings.get(key)) in self._values:
                    raise InvalidRequestError(f'"{name}" is given twice, in two spellings')
                if name is None:
                    raise InvalidRequestError(f"unknown key ({scalars.suggestion(key, names)})")
            self._values[name] = item

    def place(self, name: str) -> str:
        return join_path(self._path, [name])

    def get(self, name: str, default: Any = None) -> Any:
        return self._values.get(name, default)

    def read(self, name: str, reader: Callable[[Any], T], default: T | None = None) -> T:
        """Without a default, the member must be there."""
        with located(self.place(name)):
            if (value := self.get(name)) is not None:
                return reader(value)
            if default is None:
                raise InvalidRequestError("it is missing")
            return default


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))
