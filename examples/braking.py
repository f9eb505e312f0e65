#!/usr/bin/env python3
"""Finds the brake bias that stops the pickup soonest, by trying many at once.

One vehicle is driven up to speed. A fleet takes its state, and each of them brakes in its own way.
"""

import numpy as np

import drivegraph as dg

DT = 1 / 100
PEDAL = 0.8


def approach(model: dg.Model) -> dg.Snapshot:
    """Accelerates to 80 km/h."""
    vehicle = dg.Vehicle(model)
    vehicle["vehicle_control.gear_selection"] = 6
    vehicle["vehicle_control.throttle"] = 1
    while vehicle["chassis.speed"] < 80 / 3.6:
        vehicle.step(DT)
    print(f"80 km/h after {vehicle.time:.1f} s")
    vehicle["vehicle_control.throttle"] = 0
    return vehicle.save()


def main() -> None:
    """Prints each stopping distance, and the tuning of the shortest."""
    model = dg.Model("awd_4x4")
    at_speed = approach(model)
    biases = np.linspace(0.3, 0.9, 7)
    vehicles = [dg.Vehicle(model) for _ in biases]
    for vehicle, bias in zip(vehicles, biases, strict=True):
        vehicle.restore(at_speed)
        vehicle["braking_tuning.front_rear_bias"] = round(bias, 2)

    fleet = dg.Fleet(
        vehicles, inputs=["vehicle_control.brake_input"], outputs=["chassis.x", "chassis.speed"]
    )
    start, speed = fleet.read().T
    while speed.max() > 0.01:
        x, speed = fleet.step(DT, PEDAL, steps=10).T
    for bias, distance in zip(biases, x - start, strict=True):
        print(f"bias {bias:.1f} stops in {distance:.1f} m")
    print(vehicles[int(np.argmin(x))].tuning(), end="")


if __name__ == "__main__":
    main()
