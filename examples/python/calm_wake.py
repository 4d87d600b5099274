"""Calms a cylinder's wake: two jets answer the cross flow that two probes behind it feel."""

import eddyline  # noqa: F401  (It registers the environment.)
import gymnasium
import numpy as np

env = gymnasium.make("eddyline/Cylinder-v0", episode_steps=300)
NEAR, FAR = 4, 13  # In an observation: uy on the centre line, one and two diameters behind.

for name, gain in [("no jets", 0.0), ("with feedback", 0.9)]:
    observation = env.reset(seed=0)[0]
    forces, over = [], False
    while not over:
        action = np.clip([gain * (observation[NEAR] + observation[FAR] / 2)], -1, 1)
        observation, _, _, over, info = env.step(action.astype(np.float32))
        forces.append((info["cd"], info["cl"]))
    cd, cl = np.transpose(forces[200:])
    print(f"{name}: the mean cd is {cd.mean():.3f}, and cl swings by {cl.std():.3f}")
