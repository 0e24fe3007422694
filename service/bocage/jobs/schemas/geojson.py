"""The shapes on a map, as GeoJSON: bare geometries, or the documents that GIS tools save."""

from typing import Annotated, Any, Literal, NotRequired, get_args

import orjson
from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, Tag, model_validator
from typing_extensions import TypedDict

from bocage.core.diagnostics import did_you_mean, excerpt
from bocage.jobs.schemas.common import Schema, invalid
from bocage.jobs.schemas.terrain import NUMBER
from bocage.language.source import decode

_FARTHEST = 1e7

Position = Annotated[
    list[Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST), NUMBER]], Field(min_length=2, max_length=4)
]
"""GeoJSON's height and measure are allowed. A map takes its heights from its terrain."""
Ring = Annotated[list[Position], Field(min_length=3)]
Rings = Annotated[list[Ring], Field(min_length=1)]
Polyline = Annotated[list[Position], Field(min_length=2)]


class _Geometry(Schema):
    @model_validator(mode="before")
    @classmethod
    def _name_the_nearest_field(cls, given: Any) -> Any:
        """GeoJSON lets any other member stand beside these, such as `bbox`."""
        return {name: given[name] for name in cls.model_fields if name in given} if isinstance(given, dict) else given


class Polygon(_Geometry):
    """A GeoJSON Polygon: an outer ring, and then any holes. A ring may run either way."""

    type: Literal["Polygon"]
    coordinates: Rings


class MultiPolygon(_Geometry):
    """A GeoJSON MultiPolygon."""

    type: Literal["MultiPolygon"]
    coordinates: Annotated[list[Rings], Field(min_length=1)]


class LineString(_Geometry):
    coordinates: Polyline


class MultiLineString(_Geometry):
    coordinates: list[Polyline]


class GeoJson(BaseModel):
    """Any other GeoJSON, such as a Feature or a FeatureCollection, with all of its members."""

    model_config = ConfigDict(extra="allow", frozen=True)

    type: Literal[
        "FeatureCollection",
        "Feature",
        "GeometryCollection",
        "MultiLineString",
        "LineString",
        "MultiPoint",
        "Point",
    ]


_TYPES = ("Polygon", "MultiPolygon", *get_args(GeoJson.model_fields["type"].annotation))

ExistingRoad = TypedDict(
    "ExistingRoad",
    {"coordinates": Polyline, "class": NotRequired[str], "type": NotRequired[Literal["LineString"]]},
)
ExistingRoad.__doc__ = "A polyline, such as a GeoJSON LineString. `class` is one of the grammar's, or `road`."


def _parsed(value: Any) -> Any:
    """A file's bytes or text, or a shape of shapely's or GeoPandas's, as plain data."""
    if isinstance(value, bytes):
        value = decode(value)
    if not isinstance(value, str):
        return getattr(value, "__geo_interface__", value)
    try:
        return orjson.loads(value.lstrip("\ufeff").rstrip("\x1a"))
    except orjson.JSONDecodeError as error:
        raise invalid(f"It must be GeoJSON, and is not JSON at line {error.lineno}, column {error.colno}.") from None


def _type_of(value: Any) -> Any:
    return value.get("type") if isinstance(value, dict) else getattr(value, "type", None)


def _as_area(value: Any) -> Any:
    value = _parsed(value)
    if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
        return {"type": "GeometryCollection", "geometries": value}
    if isinstance(value, dict) and ("elements" in value or value.get("type") == "Topology"):
        raise invalid("It is Overpass's own JSON, or TopoJSON. Export it as GeoJSON.")
    if isinstance(kind := _type_of(value), str) and kind not in _TYPES:
        raise invalid(f"`{excerpt(kind)}` is not a type of GeoJSON. {did_you_mean(kind, _TYPES)}".strip(), "type")
    if not isinstance(kind, str):
        example = '{"type": "Polygon", "coordinates": [[[x, y], ...]]}'
        raise invalid(f"It must be a GeoJSON Polygon, such as {example}, or a Feature or a FeatureCollection.")
    return value


def _as_road(value: Any) -> Any:
    value = _parsed(value)
    if isinstance(value, list | tuple) and value and isinstance(value[0], dict):
        return _as_area(value)
    if isinstance(value, list | tuple):
        return {"coordinates": value}
    if _type_of(value) in ("Polygon", "MultiPolygon"):
        return {"type": "Feature", "geometry": value}
    return _as_area(value) if isinstance(value, dict) and "coordinates" not in value and len(value) > 1 else value


def _as_list(value: Any) -> Any:
    value = _parsed(value)
    return [value] if isinstance(value, dict | BaseModel) else value


def _area_tag(value: Any) -> str:
    return _type_of(value) if _type_of(value) in ("Polygon", "MultiPolygon") else "GeoJSON"


def _road_tag(value: Any) -> str:
    return "" if _type_of(value) is None else "GeoJSON"


Area = Annotated[
    Annotated[Polygon, Tag("Polygon")]
    | Annotated[MultiPolygon, Tag("MultiPolygon")]
    | Annotated[GeoJson, Tag("GeoJSON")],
    Discriminator(_area_tag),
    BeforeValidator(_as_area, json_schema_input_type=Polygon | MultiPolygon | GeoJson),
]
Areas = Annotated[list[Area], BeforeValidator(_as_list, json_schema_input_type=list[Area] | Area)]
Road = Annotated[
    Annotated[ExistingRoad, Tag("")] | Annotated[GeoJson, Tag("GeoJSON")],
    Discriminator(_road_tag),
    BeforeValidator(_as_road, json_schema_input_type=ExistingRoad | Polyline | GeoJson),
]
Roads = Annotated[list[Road], BeforeValidator(_as_list, json_schema_input_type=list[Road] | GeoJson)]
