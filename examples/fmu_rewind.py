"""Finds the last moment to brake for a line, by trying each and rewinding. It needs only FMPy.

drivegraph fmu awd_4x4.xml --set vx0=20 --log chassis.x -o pickup.fmu
python fmu_rewind.py pickup.fmu
"""

import sys
import tempfile

import fmpy  # type: ignore

LINE = 100.0  # m
STEP = 0.01  # s


def main(folder: str) -> None:
    description = fmpy.read_model_description(folder)
    ids = {variable.name: variable.valueReference for variable in description.modelVariables}
    vehicle = fmpy.instantiate_fmu(folder, description, fmi_type="CoSimulation")
    vehicle.setupExperiment(startTime=0)
    vehicle.enterInitializationMode()
    vehicle.exitInitializationMode()

    def get(name: str) -> float:
        return float(vehicle.getReal([ids[name]])[0])

    def where_it_would_stop(time: float) -> float:
        state = vehicle.getFMUstate()
        vehicle.setReal([ids["vehicle_control.brake_input"]], [1])
        while get("vehicle_control.speed") > 0.01:
            vehicle.doStep(time, 0.1)
            time += 0.1
        x = get("chassis.x")
        vehicle.setFMUstate(state)
        vehicle.freeFMUstate(state)
        return x

    time, last = 0.0, "It is too late already."
    while (x := where_it_would_stop(time)) < LINE and get("vehicle_control.speed") > 0.01:
        last = f"Braking at {time:.2f} s and {get('chassis.x'):.2f} m, it stops at {x:.2f} m."
        span = STEP * max(1, int((LINE - x) / get("vehicle_control.speed") / STEP / 2))
        vehicle.doStep(time, span)
        time += span
    print(last)
    vehicle.terminate()
    vehicle.freeInstance()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(fmpy.extract(sys.argv[1], scratch))
