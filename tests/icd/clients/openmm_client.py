"""usage: openmm_client.py installation PLATFORM | speed PLATFORM SECONDS NANOMETRES

Runs OpenMM on the first device of the OpenCL platform with that index: its own installation test, or
a cube of water with that edge. For the water it prints "OpenMM ROW RATE", in nanoseconds a day.
"""

import math
import sys
import time

import openmm
from openmm import app, testInstallation, unit

STEP_PICOSECONDS = 0.002


def nanoseconds_a_day(water: app.Modeller, method: object, precision: str, seconds: float) -> float:
    system = app.ForceField("tip3p.xml").createSystem(
        water.topology, nonbondedMethod=method, nonbondedCutoff=0.9 * unit.nanometer
    )
    integrator = openmm.LangevinMiddleIntegrator(300, 1, STEP_PICOSECONDS)
    context = openmm.Context(system, integrator, platform, {"Precision": precision})
    context.setPositions(water.positions)

    def run(steps: int) -> float:
        start = time.perf_counter()
        integrator.step(steps)
        energy = context.getState(getEnergy=True).getPotentialEnergy() / unit.kilojoule_per_mole
        if not -math.inf < energy < 0:
            sys.exit(f"the water's energy has become {energy} kJ/mol")
        return time.perf_counter() - start

    steps = 2
    run(steps)  # this builds the kernels
    while (elapsed := run(steps)) < seconds / 2:
        steps *= 2
    return steps * STEP_PICOSECONDS / 1000 * 86400 / elapsed


def time_water(seconds: float, edge: float) -> None:
    water = app.Modeller(app.Topology(), [])
    water.addSolvent(app.ForceField("tip3p.xml"), boxSize=openmm.Vec3(edge, edge, edge))
    for method, precision in (
        (app.PME, "single"),
        (app.PME, "mixed"),
        (app.CutoffPeriodic, "single"),
    ):
        rate = nanoseconds_a_day(water, method, precision, seconds)
        print(f"OpenMM {method}-{precision}(ns/day) {rate:.5g}", flush=True)


platform = openmm.Platform.getPlatformByName("OpenCL")
platform.setPropertyDefaultValue("OpenCLPlatformIndex", sys.argv[2])
platform.setPropertyDefaultValue("DeviceIndex", "0")
if sys.argv[1] == "installation":
    testInstallation.main()
else:
    time_water(float(sys.argv[3]), float(sys.argv[4]))
