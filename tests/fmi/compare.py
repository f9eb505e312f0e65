"""compare.py FMU CSV: FMPy, given the inputs in a log, must get the log's outputs bit for bit."""

import sys

import fmpy  # type: ignore
import numpy


def main(fmu: str, csv: str) -> None:
    log = numpy.genfromtxt(csv, delimiter=",", names=True, deletechars="")
    description = fmpy.read_model_description(fmu)
    variables = {variable.name: variable for variable in description.modelVariables}
    logged = [variables[name] for name in log.dtype.names[1:]]
    inputs = [variable for variable in logged if variable.causality != "output"]
    outputs = [name for name in variables if variables[name].causality == "output"]
    assert inputs and len(outputs) > 10

    # A row of the log holds the inputs of the step before it. FMPy would interpolate between
    # points by a clock that rounds, so each value is held around its time.
    step = float(description.defaultExperiment.stepSize)
    names = [variable.name for variable in inputs]
    signals = numpy.repeat(log[["time", *names]][1:], 2)
    signals["time"] += numpy.tile([-1.25 * step, -0.75 * step], len(log) - 1)

    result = fmpy.simulate_fmu(
        fmu,
        stop_time=log["time"][-1],
        output_interval=step,
        input=signals,
        output=outputs,
        apply_default_start_values=True,
    )
    assert len(result) >= len(log) > 100
    assert numpy.ptp(log["chassis.speed"]) > 0.1
    for name in outputs:
        numpy.testing.assert_array_equal(result[name][: len(log)], log[name], err_msg=name)


main(*sys.argv[1:])
