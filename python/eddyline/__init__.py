"""Eddyline, a 2D wind tunnel. Values are in SI units, and angles in degrees.

>>> tunnel = eddyline.Tunnel("cylinder", {"fluid.reynolds": 100})
>>> tunnel.run()
>>> tunnel.forces("cylinder").cd.mean
"""

from importlib.util import find_spec

from ._core import Snapshot
from ._core import version as __version__
from .errors import Diverged, FlowWarning, InputError
from .solvers import GaussSeidel, Solution, solve_poisson
from .tunnel import Batch, Figure, Forces, Tunnel

__all__ = [
    "Batch",
    "Diverged",
    "Figure",
    "FlowWarning",
    "Forces",
    "GaussSeidel",
    "InputError",
    "Snapshot",
    "Solution",
    "Tunnel",
    "__version__",
    "solve_poisson",
]

if find_spec("gymnasium") is not None:
    import gymnasium

    gymnasium.register(
        "eddyline/Cylinder-v0",
        entry_point="eddyline.cylinder_env:CylinderEnv",
        vector_entry_point="eddyline.cylinder_env:CylinderVectorEnv",
    )
