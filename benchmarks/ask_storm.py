"""Asks Storm for the exact chance of a PRISM model's goal: `python ask_storm.py MODEL`."""

import sys

import stormpy


def ask_storm(path, method="TOPOLOGICAL"):
    program = stormpy.parse_prism_program(path)
    properties = stormpy.parse_properties('Pmax=? [F "goal"]', program)
    model = stormpy.build_model[stormpy.Rational](program, properties)
    environment = stormpy.environments.exact()
    environment.solver().min_max().method = getattr(stormpy.environments.MinMaxMethod, method)
    result = stormpy.model_checking(
        model, properties[0], only_initial_states=True, environment=environment
    )
    return result.get_value(model.initial_states[0])


if __name__ == "__main__":
    print(ask_storm(sys.argv[1]))
