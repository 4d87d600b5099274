"""Flow control for Gymnasium: two jets on a cylinder, whose drag is to be lowered.

The channel is Schäfer and Turek's at Re 100, and the jets follow Rabault and others,
J. Fluid Mech. 865 (2019) 281-302.
"""

import math
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _values
from ._values import Backend, Keys
from .errors import InputError
from .tunnel import Batch, Tunnel

type Floats = NDArray[np.float32]

CENTRE, RADIUS = 0.2, 0.05
MOST_FLOW = 0.006  # m³/s from each jet: 6 % of the flow that meets the cylinder.
SPIN_UP, PERIOD = 6.0, 0.34  # Seconds until the wake sheds evenly, and of one cycle.
STEPS_OF_ACTION = 96  # At 20 cells across the cylinder. A cycle then takes about 14 actions.
PROBES = [(x, y) for x in (0.3, 0.4, 0.5) for y in (0.15, 0.2, 0.25)]
FASTEST = 10.0  # A bound on the observations.


def _scene(cells_across: int) -> Keys:
    def jet(name: str, degrees: float) -> Keys:
        ends = [math.radians(degrees + side) for side in (-15, 15)]
        first, last = ([CENTRE + RADIUS * math.cos(a), CENTRE + RADIUS * math.sin(a)] for a in ends)
        return {"name": name, "from": first, "to": last, "flow_rate": 0.0}

    return {
        "domain": {"size": [1.6, 0.41], "cells": [16 * cells_across, round(4.1 * cells_across)]},
        "fluid": {"viscosity": 0.001},
        "edges": {"left": {"type": "inlet", "speed": 1.0, "profile": "parabolic"}},
        "run": {"disturbance": 0.3},
        "body": [{"name": "cylinder", "shape": "circle", "center": [CENTRE] * 2, "radius": RADIUS}],
        "opening": [jet("top", 90), jet("bottom", -90)],
        "probe": [{"at": at} for at in PROBES],
    }


class _Cylinders:
    """The tunnels of one environment, or of many."""

    def __init__(self, count: int, cells_across: int, episode_steps: int, backend: Backend) -> None:
        self.action_space = gymnasium.spaces.Box(-1, 1, (1,), np.float32)
        self.observation_space = gymnasium.spaces.Box(
            -FASTEST, FASTEST, (3 * len(PROBES),), np.float32
        )
        self.batch = Batch(
            _scene(_values.count("cells_across", cells_across)), [{}] * count, backend=backend
        )
        self.episode_steps = _values.count("episode_steps", episode_steps)
        self.ages = np.zeros(count, int)
        self.steps_of_action = 8 * max(round(STEPS_OF_ACTION * cells_across / 20 / 8), 1)

        first = self.batch[0]
        first.advance_to(SPIN_UP)
        first.advance(-first.steps % 8)  # Whole passes of eight steps are the quickest.
        self.start, time = first.snapshot(), first.time
        first.advance(self.steps_of_action)
        self.action_seconds = first.time - time
        first.advance_to(time + 4 * PERIOD)
        history = first.history()
        self.plain_drag = float(history["body.cylinder.cd"][history["time"] > time].mean())

    def reset(self, index: int, random: np.random.Generator) -> None:
        """An episode starts at a random place in the cycle of shedding."""
        self.batch[index].restore(self.start)
        actions = int(random.integers(1, round(PERIOD / self.action_seconds) + 1))
        self.batch[index].advance(self.steps_of_action * actions)
        self.ages[index] = 0

    def step(self, actions: NDArray[np.float64]) -> None:
        for tunnel, flow in zip(self.batch, MOST_FLOW * actions.clip(-1, 1), strict=True):
            keys = {"opening.top.flow_rate": float(flow), "opening.bottom.flow_rate": -float(flow)}
            tunnel.set(keys, ramp=self.action_seconds)
        self.batch.advance(self.steps_of_action)
        self.ages += 1

    def observe(self) -> tuple[Floats, NDArray[np.float64], NDArray[np.bool_], dict[str, Any]]:
        """Returns the observations, the rewards, which flows have blown up, and cd and cl."""
        forces = [tunnel.forces("cylinder") for tunnel in self.batch]
        cd, cl = np.array([(each.cd.last, each.cl.last) for each in forces]).T
        probes = np.array([tunnel.probes().ravel() for tunnel in self.batch])
        diverged = np.array([tunnel.diverged for tunnel in self.batch])
        return (
            np.nan_to_num(probes).clip(-FASTEST, FASTEST).astype(np.float32),
            np.where(diverged, -self.plain_drag, self.plain_drag - cd - 0.2 * abs(cl)),
            diverged,
            {"cd": cd, "cl": cl},
        )


class CylinderEnv(gymnasium.Env[Floats, Floats]):
    """The action, from -1 to 1, blows from the top jet and sucks as much into the bottom one.

    The observation is ux, uy and the pressure at each of nine probes in the wake. The reward is
    the mean cd with no jets, less cd, less a fifth of the size of cl.
    """

    def __init__(
        self,
        cells_across: int = 20,
        episode_steps: int = 200,
        backend: Backend = "auto",
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError('there is no render mode; for a picture, use tunnel.save("flow.png")')
        self._flows = _Cylinders(1, cells_across, episode_steps, backend)
        self.action_space = self._flows.action_space
        self.observation_space = self._flows.observation_space
        self.tunnel: Tunnel = self._flows.batch[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._flows.reset(0, self.np_random)
        return self._flows.observe()[0][0], {}

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        self._flows.step(_values.array("the action", np.ravel(action), (1,)))
        observations, rewards, diverged, figures = self._flows.observe()
        over = bool(self._flows.ages[0] >= self._flows.episode_steps)
        info = {name: float(values[0]) for name, values in figures.items()}
        return observations[0], float(rewards[0]), bool(diverged[0]), over, info


class CylinderVectorEnv(VectorEnv[Floats, Floats, NDArray[Any]]):
    """Many of CylinderEnv in one Batch. One that has ended starts again at the next step."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        cells_across: int = 20,
        episode_steps: int = 200,
        backend: Backend = "auto",
    ) -> None:
        self._flows = _Cylinders(num_envs, cells_across, episode_steps, backend)
        self._ended = np.zeros(num_envs, bool)
        self._randoms = [np.random.default_rng() for _ in range(num_envs)]
        self.num_envs = num_envs
        self.single_action_space = self._flows.action_space
        self.single_observation_space = self._flows.observation_space
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.batch: Batch = self._flows.batch

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        """Environment i has the seed `seed + i`."""
        super().reset(seed=seed)
        for i in range(self.num_envs):
            if seed is not None:
                self._randoms[i] = np.random.default_rng(seed + i)
            self._flows.reset(i, self._randoms[i])
        self._ended[:] = False
        return self._flows.observe()[0], {}

    def step(
        self, actions: Floats
    ) -> tuple[Floats, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        self._flows.step(_values.array("the actions", np.ravel(actions), (self.num_envs,)))
        for i in np.flatnonzero(self._ended):
            self._flows.reset(int(i), self._randoms[i])
        observations, rewards, diverged, figures = self._flows.observe()
        rewards[self._ended] = 0
        over = self._flows.ages >= self._flows.episode_steps
        masks = {f"_{name}": ~self._ended for name in figures}
        self._ended = diverged | over
        return observations, rewards, diverged, over, figures | masks
