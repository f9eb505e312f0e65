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

    # A row of the log holds the inputs of the step before it. They are written between the steps,
    # since FMPy's own input signals are interpolated, which rounds even between equal values.
    step = float(description.defaultExperiment.stepSize)

    def inputs_at(time: float) -> list:
        row = log[min(round(time / step) + 1, len(log) - 1)]
        return [(v, row[v.name] if v.type == "Real" else int(row[v.name])) for v in inputs]

    def write_inputs(time: float, recorder: fmpy.simulation.Recorder) -> bool:
        for variable, value in inputs_at(time):
            setter = "setInteger" if variable.type == "Enumeration" else f"set{variable.type}"
            getattr(recorder.fmu, setter)([variable.valueReference], [value])
        return True

    result = fmpy.simulate_fmu(
        fmu,
        stop_time=log["time"][-1],
        output_interval=step,
        output=outputs,
        apply_default_start_values=True,
        start_values={variable.name: value for variable, value in inputs_at(0)},
        step_finished=write_inputs,
    )
    assert len(result) >= len(log) > 100
    assert numpy.ptp(log["chassis.speed"]) > 0.1
    for name in outputs:
        numpy.testing.assert_array_equal(result[name][: len(log)], log[name], err_msg=name)


main(*sys.argv[1:])
