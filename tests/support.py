"""What tests of several layers share."""

import json
from pathlib import Path

CASES = [
    json.loads(line)
    for line in (Path(__file__).parent / "cases.jsonl").read_text(encoding="utf-8").splitlines()
]
"""Questions with exact answers, worked out apart from this code."""


class ScriptedDice:
    """Shows the given faces in order, and fails the test if more are wanted."""

    def __init__(self, *faces):
        self.faces = list(faces)

    def randint(self, low, high):
        face = self.faces.pop(0)
        assert low <= face <= high
        return face
