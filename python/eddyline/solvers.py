"""The Poisson solve and the Gauss-Seidel sweeps, on your own arrays."""

import threading
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _values
from ._values import Backend
from .errors import InputError, warn

type Side = Literal["dirichlet", "neumann", "periodic"]


class Solution(NamedTuple):
    """`residuals` has the relative residual after each iteration."""

    x: NDArray[np.float64]
    residuals: NDArray[np.float64]
    converged: bool


def _options(
    method: str, tolerance: float, max_iterations: int, omega: float | None
) -> _core.SolveOptions:
    return _core.SolveOptions(
        method,
        _values.number("tolerance", tolerance),
        _values.count("max_iterations", max_iterations),
        None if omega is None else _values.number("omega", omega),
    )


def _solution(
    x: NDArray[np.float64], residuals: NDArray[np.float64], converged: bool, summary: str
) -> Solution:
    if not converged:
        warn(f"The solve has {summary}.")
    return Solution(x, residuals, converged)


def solve_poisson(
    source: ArrayLike,
    *,
    spacing: float = 1.0,
    sides: Side | Sequence[Side] = "dirichlet",
    solid: ArrayLike | None = None,
    method: str = "multigrid",
    tolerance: float = 1e-6,
    max_iterations: int = 20000,
    omega: float | None = None,
    backend: Backend = "auto",
) -> Solution:
    """Finds the x whose Laplacian is `source`, at the centres of square cells, as [row, column].

    `sides` is one rule, or those of the left, the right, the bottom and the top: "dirichlet" holds
    x at zero on that side, and "neumann" its slope. No flux passes into the cells of the boolean
    array `solid`, where x is zero. Where no side holds x, the source and x lose their means.
    """
    values = _values.array("source", source, (None, None))
    rules = [sides] * 4 if isinstance(sides, str) else sides
    if len(rules) != 4:
        raise InputError("sides must be one rule, or four")
    x, residuals, converged, summary = _core.solve_poisson(
        values,
        np.zeros(values.shape, np.uint8)
        if solid is None
        else _values.mask("solid", solid, values.shape),
        _values.number("spacing", spacing),
        [_values.choice("a side", rule, ("dirichlet", "neumann", "periodic")) for rule in rules],
        _options(method, tolerance, max_iterations, omega),
        _values.processor(backend),
    )
    return _solution(x.reshape(values.shape), residuals, converged, summary)


class GaussSeidel:
    """Symmetric Gauss-Seidel sweeps on A x = b, and the methods built on them.

    `matrix` is any of SciPy's sparse matrices, or a NumPy array. It stays on the processor. The
    order "natural" has the bits of a serial sweep, also on a GPU, and "color" is faster.
    """

    def __init__(
        self,
        matrix: Any,
        *,
        order: Literal["natural", "color"] = "natural",
        backend: Backend = "auto",
    ) -> None:
        shape = np.shape(matrix)
        if len(shape) != 2 or shape[0] != shape[1]:
            raise InputError(f"the matrix must be square, and not of the shape {shape}")
        if hasattr(matrix, "tocsr"):
            rows = matrix.tocsr(copy=True)
            rows.sum_duplicates()
            starts, columns, values = rows.indptr, rows.indices, rows.data
        else:
            dense = _values.array("the matrix", matrix, shape)
            row, columns = np.nonzero(dense)
            starts, values = np.searchsorted(row, np.arange(shape[0] + 1)), dense[row, columns]
        _values.count("the number of entries", len(values))
        self._rows = shape[0]
        self._lock = threading.Lock()
        self._system = _core.GaussSeidel(
            starts.astype(np.int32),
            columns.astype(np.int32),
            _values.array("the matrix", values, (None,)),
            _values.choice("order", order, ("natural", "color")),
            _values.processor(backend),
        )

    def _load(self, b: ArrayLike, x: ArrayLike | None) -> None:
        start = np.zeros(self._rows) if x is None else _values.array("x", x, (self._rows,))
        self._system.load(_values.array("b", b, (self._rows,)), start)

    def sweep(
        self, b: ArrayLike, x: ArrayLike | None = None, *, count: int = 1
    ) -> NDArray[np.float64]:
        """Returns x, by default zero, after sweeps that each run forward and then backward."""
        with self._lock:
            self._load(b, x)
            self._system.sweep(_values.count("count", count))
            return self._system.solution()

    def solve(
        self,
        b: ArrayLike,
        x: ArrayLike | None = None,
        *,
        method: str = "symgs",
        tolerance: float = 1e-6,
        max_iterations: int = 20000,
        omega: float | None = None,
    ) -> Solution:
        """Iterates from x to the tolerance. "cg-symgs" is quickest if the matrix is symmetric."""
        with self._lock:
            self._load(b, x)
            return _solution(
                *self._system.solve(_options(method, tolerance, max_iterations, omega))
            )
