"""Best play in floats, for a question that is too large for fractions.

It puts a question's model into the arrays of the float solver, and reads the figures back.
Its modules load numpy and scipy.
"""
