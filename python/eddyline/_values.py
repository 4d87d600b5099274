"""Python's values, checked and put in the words of a scene file."""

import json
import math
import numbers
import os
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .errors import InputError

type Keys = Mapping[str, Any]
type Scene = str | os.PathLike[str] | Keys
type Backend = Literal["auto", "cuda", "cpu"]


def choice(name: str, value: object, choices: Sequence[str]) -> int:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, and not {value!r}")
    return choices.index(value)


def processor(backend: Backend) -> int:
    return choice("backend", backend, ("auto", "cuda", "cpu"))


def number(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, and not {value!r}")
    return float(value)


def count(name: str, value: object, most: int = 2**31 - 1) -> int:
    if not (0 <= (whole := number(name, value)) <= most and whole.is_integer()):
        raise InputError(f"{name} must be a whole number from 0 to {most}, and not {value!r}")
    return int(whole)


def array(name: str, values: ArrayLike, shape: tuple[int | None, ...]) -> NDArray[np.float64]:
    """None in the shape stands for any length."""
    try:
        given = np.asarray(values).astype(np.float64, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of real numbers") from error
    if given.ndim != len(shape) or any(
        n not in (None, m) for n, m in zip(shape, given.shape, strict=True)
    ):
        raise InputError(
            f"{name} must have the shape {str(shape).replace('None', 'any')}, and not {given.shape}"
        )
    if not np.isfinite(given).all():
        raise InputError(f"{name} has a value that is not finite")
    return given


def mask(
    name: str, values: ArrayLike, shape: tuple[int | None, ...] = (None, None)
) -> NDArray[np.uint8]:
    given = array(name, values, shape)
    if ((given != 0) & (given != 1)).any():
        raise InputError(f"{name} must hold only True and False")
    return given.astype(np.uint8)


def path(file: str | os.PathLike[str]) -> str:
    name = os.fspath(file)
    if "\0" in name or any("\ud800" <= letter <= "\udfff" for letter in name):
        raise InputError(f"{name!r} is not a file's name in UTF-8")
    return name


def toml(value: object) -> str:
    match value:
        case np.ndarray() | np.generic():
            return toml(value.tolist())
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case numbers.Real():
            return repr(float(value))
        case str() | os.PathLike():
            return json.dumps(path(value), ensure_ascii=False).replace("\x7f", "\\u007f")
        case Mapping():
            return "{" + ", ".join(_pairs(value)) + "}"
        case Sequence():
            return "[" + ", ".join(map(toml, value)) + "]"
    raise InputError(f"a scene cannot hold {value!r}")


def _pairs(keys: Keys) -> list[str]:
    """A key that is None is left out."""
    return [f"{toml(key)} = {toml(value)}" for key, value in keys.items() if value is not None]


def table(keys: Keys) -> str:
    return "\n".join(_pairs(keys))


def overrides(keys: Keys | None) -> list[str]:
    if not isinstance(keys, Mapping | None):
        raise InputError(
            f'keys must come as a dict, such as {{"fluid.reynolds": 100}}, and not as {keys!r}'
        )
    return [f"{key}={toml(value)}" for key, value in (keys or {}).items()]


def body(keys: Keys, size: Sequence[float]) -> Keys:
    """A mask becomes an outline, and points with no shape a polygon."""
    if "mask" in keys:
        traced = tomllib.loads(_core.keys_of_mask(mask("mask", keys["mask"]), size))
        return traced | {key: value for key, value in keys.items() if key != "mask"}
    return {"shape": "polygon", **keys} if "points" in keys else keys


def source(scene: Scene) -> tuple[str, bool]:
    """Returns a name, a path or a scene's text, and whether it is that text."""
    if isinstance(scene, str | os.PathLike):
        return path(scene), False
    if not isinstance(scene, Mapping):
        raise InputError(f"a scene is a name, a path or a dict, and not {scene!r}")
    bodies, domain = scene.get("body"), scene.get("domain")
    if isinstance(bodies, Sequence) and all(isinstance(each, Mapping) for each in bodies):
        size = domain.get("size") if isinstance(domain, Mapping) else None
        if size is None and any("mask" in each for each in bodies):
            raise InputError("a mask covers the domain, so the scene needs domain.size")
        sides = [] if size is None else array("domain.size", size, (2,)).tolist()
        scene = {**scene, "body": [body(each, sides) for each in bodies]}
    return table(scene), True
