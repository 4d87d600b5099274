"""A running flow, and many of them side by side."""

import json
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _values
from ._values import Backend, Keys, Scene
from .errors import InputError, warn

type Progress = bool | Callable[[float], object]


class Figure(NamedTuple):
    """Statistics since `run.average_from`, or over the later half of the time since an edit."""

    last: float
    mean: float
    min: float
    max: float


class Forces(NamedTuple):
    """Coefficients, and forces in N and N m. `strouhal` is None without shedding."""

    strouhal: float | None
    cd: Figure
    cl: Figure
    cm: Figure
    fx: Figure
    fy: Figure
    moment: Figure
    cd_pressure: Figure
    cd_friction: Figure


def _show_bar(share: float) -> None:
    print(f"\r[{'#' * int(30 * share):30}] {share:4.0%}", end="", file=sys.stderr, flush=True)


class _Stepped:
    """Other threads run while it steps. Ctrl+C stops it at a step from which it can go on."""

    _flow: _core.Tunnel | _core.Batch
    _lock: threading.RLock

    def advance(self, steps: int, *, progress: Progress = False) -> None:
        """Takes this many steps. `progress` is True for a bar, or takes the share that is done."""
        steps = _values.count("steps", steps, 2**60)
        self._step(lambda show: self._flow.advance(steps, show), progress)

    def advance_to(self, time: float, *, progress: Progress = False) -> None:
        """Goes on to the step that is nearest to a time, in seconds."""
        time = _values.number("time", time)
        self._step(lambda show: self._flow.advance_to(time, show), progress)

    def run(self, *, progress: Progress = False) -> None:
        """Goes on to `run.until` or, without that, until the figures have settled."""
        self._step(self._flow.run, progress)

    def _step(self, go: Callable[[Callable[[float], object]], None], progress: Progress) -> None:
        show = progress if callable(progress) else _show_bar if progress else float
        with self._lock:
            try:
                go(show)
                show(1.0)
            finally:
                if show is _show_bar:
                    print(file=sys.stderr)
            self._warn()

    def _warn(self) -> None:
        raise NotImplementedError


class Tunnel(_Stepped):
    """A scene in motion.

    `scene` is a built-in scene's name, a scene file, a checkpoint, or a dict like a scene file.
    `keys` override the scene's, as in {"fluid.reynolds": 100}. A blow-up raises Diverged.
    """

    _flow: _core.Tunnel

    def __init__(
        self, scene: Scene, keys: Keys | None = None, *, backend: Backend = "auto"
    ) -> None:
        text, is_text = _values.source(scene)
        self._adopt(
            _core.Tunnel(text, is_text, _values.overrides(keys), _values.processor(backend)),
            threading.RLock(),
        )
        self._warn()

    def _adopt(self, core: _core.Tunnel, lock: threading.RLock, label: str = "") -> "Tunnel":
        self._flow, self._lock, self._label = core, lock, label
        return self

    def _warn(self) -> None:
        for text in self._flow.new_warnings():
            warn(self._label + text)

    def set(self, keys: Keys, *, ramp: float | None = None) -> None:
        """Changes keys while the flow goes on. A new grid starts it again.

        New speeds and pressures take `ramp` seconds to arrive: by default 2.5 convective times.
        """
        with self._lock:
            self._flow.set(
                _values.overrides(keys), None if ramp is None else _values.number("ramp", ramp)
            )

    def add_body(self, **keys: Any) -> None:
        """Adds a body, by the keys of a scene's [[body]].

        `points` alone make a polygon. `mask` is a boolean array that covers the domain, with
        its first row at the bottom.
        """
        with self._lock:
            self._flow.add_body(_values.table(_values.body(keys, self.size)))
            self._warn()

    def remove_body(self, name: str) -> None:
        """Removes a body, and the openings on it."""
        with self._lock:
            self._flow.remove_body(name)

    def reset(
        self,
        *,
        velocity: ArrayLike | None = None,
        pressure: ArrayLike | None = None,
        temperature: ArrayLike | None = None,
        dye: ArrayLike | None = None,
    ) -> None:
        """Starts the present scene again at the time 0, from any arrays that are given.

        They have the shapes that `field` gives. Without a pressure, the velocity loses its
        divergence and gets the pressure that suits it.
        """

        def given(name: str, values: ArrayLike | None, *more: int) -> NDArray[np.float64]:
            return np.empty(0) if values is None else _values.array(name, values, self.shape + more)

        with self._lock:
            self._flow.start_from(
                given("velocity", velocity, 2),
                given("pressure", pressure),
                given("temperature", temperature),
                given("dye", dye),
            )

    def snapshot(self) -> _core.Snapshot:
        """Copies the flow and its scene, in the memory of its processor."""
        with self._lock:
            return self._flow.snapshot()

    def restore(self, snapshot: _core.Snapshot) -> None:
        """Goes to a snapshot of this tunnel, or of another with the same grid."""
        with self._lock:
            self._flow.restore(snapshot)

    @property
    def time(self) -> float:
        """In seconds."""
        with self._lock:
            return self._flow.time()

    @property
    def steps(self) -> int:
        """The steps since the time 0."""
        with self._lock:
            return self._flow.steps()

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns of a field."""
        with self._lock:
            return self._flow.rows(), self._flow.columns()

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height that those cells cover."""
        with self._lock:
            width, height = self._flow.size()
            return width, height

    @property
    def settled(self) -> bool:
        """Whether the flow is steady, or its averages have settled."""
        with self._lock:
            return self._flow.settled()

    @property
    def diverged(self) -> bool:
        """Whether the flow has blown up. `reset` and `restore` mend that."""
        with self._lock:
            return self._flow.divergence() is not None

    def centres(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x and the y of each cell's centre, as [row, column]."""
        rows, columns = self.shape
        y, x = (np.indices((rows, columns)) + 0.5) * (self.size[0] / columns)
        return x, y

    @overload
    def field(self, name: str, *, device: Literal[False] = False) -> NDArray[np.float32]: ...
    @overload
    def field(self, name: str, *, device: bool) -> Any: ...
    def field(self, name: str, *, device: bool = False) -> Any:
        """A copy of a field such as "velocity", "pressure" or "vorticity", as [row, column].

        Row 0 is at the bottom, and a velocity has a last axis of 2. With `device`, the copy stays
        on the GPU, for any library's `from_dlpack`.
        """
        with self._lock:
            if device:
                return self._flow.field_on_device(name)
            values = self._flow.field(name).reshape(*self.shape, -1)
            return values if values.shape[2] > 1 else values[..., 0]

    def forces(self, body: str) -> Forces:
        """The forces on a body or a group."""
        with self._lock:
            figures, strouhal = self._flow.forces(body)
            return Forces(strouhal, *map(Figure._make, figures))

    def flow_at(self, x: float, y: float) -> NDArray[np.float64]:
        """ux, uy and the pressure at a point. They are NaN inside a body."""
        with self._lock:
            return self._flow.flow_at(_values.number("x", x), _values.number("y", y))

    def probes(self) -> NDArray[np.float64]:
        """The same for each of the scene's probes, as [probe, 3]. This is quicker."""
        with self._lock:
            return self._flow.probes().reshape(-1, 3)

    def report(self, *, surfaces: bool = False) -> dict[str, Any]:
        """What `eddyline run --json` prints. `surfaces` adds what `--surface` does."""
        with self._lock:
            return dict(json.loads(self._flow.report(bool(surfaces))))

    def history(self) -> dict[str, NDArray[np.float64]]:
        """The columns of the history's CSV file, such as "time" and "body.cylinder.cd"."""
        with self._lock:
            return self._flow.history()

    def save(self, file: str | os.PathLike[str], *, pixels: tuple[int, int] | None = None) -> None:
        """Saves a .png, .vti, .vtm, .npz, .csv, .lines.csv, .surface.csv, .ckpt or .toml file.

        `pixels` are a picture's width and height.
        """
        if pixels is not None and np.shape(pixels) != (2,):
            raise InputError("pixels must be a width and a height")
        size = None if pixels is None else [_values.count("pixels", each) for each in pixels]
        with self._lock:
            self._flow.save(_values.path(file), size)

    def _repr_png_(self) -> bytes | None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "tunnel.png")
            try:
                self.save(file)
            except (InputError, RuntimeError) as error:
                warn(f"There is no picture: {error}")
                return None
            return file.read_bytes()

    def __repr__(self) -> str:
        return (
            f"<eddyline.Tunnel of {self.shape[1]}x{self.shape[0]} cells at t = {self.time:.6g} s>"
        )


class Batch(_Stepped, Sequence[Tunnel]):
    """Tunnels that are stepped side by side: one for each dict of keys in `cases`.

    Each has the bits that it has alone. One that blows up gives a warning and stops, and the
    others go on: see `Tunnel.diverged`.
    """

    def __init__(self, scene: Scene, cases: Iterable[Keys], *, backend: Backend = "auto") -> None:
        text, is_text = _values.source(scene)
        keys = [_values.overrides(case) for case in cases]
        self._flow = core = _core.Batch(text, is_text, keys, _values.processor(backend))
        self._lock = threading.RLock()
        self._tunnels = [
            Tunnel.__new__(Tunnel)._adopt(core.tunnel(i), self._lock, f"Case {i}: ")
            for i in range(len(keys))
        ]
        self._causes: list[str | None] = [None] * len(keys)
        self._warn()

    def _warn(self) -> None:
        for i, tunnel in enumerate(self._tunnels):
            known, self._causes[i] = self._causes[i], tunnel._flow.divergence()
            if (cause := self._causes[i]) is None:
                tunnel._warn()
            elif cause != known:
                warn(tunnel._label + cause)

    def __len__(self) -> int:
        return len(self._tunnels)

    @overload
    def __getitem__(self, index: int) -> Tunnel: ...
    @overload
    def __getitem__(self, index: slice) -> list[Tunnel]: ...
    def __getitem__(self, index: int | slice) -> Tunnel | list[Tunnel]:
        return self._tunnels[index]

    def __repr__(self) -> str:
        return f"<eddyline.Batch of {len(self)} tunnels>"
