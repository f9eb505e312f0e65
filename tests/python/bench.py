"""The cost of stepping a fleet from Python, beside the same drive from C: bench.py BASELINE."""

import statistics
import subprocess
import sys
import time
import timeit

import numpy as np

import drivegraph as dg

ROUNDS = 9
STEPS = 7680  # of all the vehicles together, in each round


def from_python(model, count, frames):
    vehicles = [dg.Vehicle(model) for _ in range(count)]
    for vehicle in vehicles:
        vehicle["vehicle_control.gear_selection"] = 5
    controls = ["vehicle_control.throttle", "vehicle_control.steering_input"]
    fleet = dg.Fleet(
        vehicles, inputs=controls, outputs=["chassis.pose", "chassis.speed"], threads=1
    )
    inputs = np.column_stack([np.ones(count), 0.1 * np.arange(count) / count])
    fleet.step(1 / 60, inputs)
    start = time.process_time()
    for _ in range(frames):
        outputs = fleet.step(1 / 60, inputs)
    return time.process_time() - start, outputs[-1, 0]


def from_c(count, frames):
    printed = subprocess.check_output([sys.argv[1], str(count), str(frames)], text=True)
    return tuple(map(float, printed.split()))


def compare(model, count):
    frames = STEPS // count
    rounds = [(from_c(count, frames), from_python(model, count, frames)) for _ in range(ROUNDS)]
    if any(c[1] != python[1] for c, python in rounds):
        sys.exit("C and Python did not drive to the same place")
    in_c, in_python = (statistics.median(r[i][0] for r in rounds) / STEPS * 1e6 for i in (0, 1))
    ratio = statistics.median(python[0] / c[0] for c, python in rounds)
    print(f"{count:8} {in_c:8.1f} {in_python:8.1f} {ratio:8.2f}")


def main():
    model = dg.Model("awd_8x8")
    print("\nA fleet of 8x8s on one thread, in µs of processor time for each vehicle and step")
    print("vehicles        C   Python    ratio")
    for count in 1, 16, 256:
        compare(model, count)
    names = {"vehicle": dg.Vehicle(model)}
    names["vehicle"].step(1 / 60)
    for line in 'vehicle["chassis.speed"]', 'vehicle["vehicle_control.throttle"] = 1':
        seconds = min(timeit.repeat(line, timer=time.process_time, number=20_000, globals=names))
        print(f"{seconds / 20_000 * 1e6:5.1f} µs  {line}")


if __name__ == "__main__":
    main()
