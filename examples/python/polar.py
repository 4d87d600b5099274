"""A wing's lift and drag against its angle of attack. Writes polar.png."""

import eddyline
import matplotlib.pyplot as plt

angles = [0, 4, 8, 12]
# This grid is quick, and good to about 3 %. Leave it out for the one that Eddyline would choose.
keys = {"fluid.reynolds": 200, "domain.cells": [128, 64], "body.wing.refine": 1}
batch = eddyline.Batch("wing", [keys | {"body.wing.attack": angle} for angle in angles])
batch.run(progress=True)

forces = [tunnel.forces("wing") for tunnel in batch]
for angle, each in zip(angles, forces, strict=True):
    print(f"{angle} degrees: cl {each.cl.mean:.3f} cd {each.cd.mean:.3f}")

plt.plot(angles, [each.cl.mean for each in forces], "o-", label="lift coefficient")
plt.plot(angles, [each.cd.mean for each in forces], "o-", label="drag coefficient")
plt.xlabel("angle of attack, degrees")
plt.legend()
plt.savefig("polar.png")
