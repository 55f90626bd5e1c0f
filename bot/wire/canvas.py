"""What the canvas offers, and where its nodes stand."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, StringConstraints

from bot.wire.base import NO_NUL, Payload

_Name = Annotated[str, StringConstraints(max_length=200, pattern=NO_NUL)]
_Coordinate = Annotated[int, Field(ge=-(10**7), le=10**7)]


class PaletteType(Payload):
    """`parameters` is a JSON Schema. A property's `x-choices` names the list that its values come from."""

    name: str
    built_in: bool
    outcomes: list[str]
    optional_outcomes: list[str]
    parameters: dict[str, JsonValue]
    # Its edges where the flow writes none.
    next: dict[str, JsonValue]


class PaletteFact(Payload):
    """A `family` is the start of a name, such as `results`. A flow adds its own intents and requests to `values`."""

    name: str
    kind: Literal["text", "number", "flag", "choice", "family"]
    values: list[str] = []


class Palette(Payload):
    """`fork` is the schema of a parallel edge. A flow may replace the choices of `teams`. `texts` is by language."""

    types: list[PaletteType]
    fork: dict[str, JsonValue]
    facts: list[PaletteFact]
    choices: dict[str, list[str]]
    texts: dict[str, dict[str, str]]


class CanvasOf(Payload):
    """The console calls a canvas by its flow and that flow's `name`, as in `main/shop`."""

    flow: _Name


class CanvasPlaces(CanvasOf):
    """Each node's x and y. One that is left out is placed automatically."""

    places: Annotated[dict[_Name, tuple[_Coordinate, _Coordinate]], Field(max_length=2000)]
