"""Imports run down the layers only, and the engine names no game."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import latchwork
from latchwork.rules.registry import BUILT_IN

SOURCE = Path(latchwork.__file__).parent
LAYERS = [
    {"core"},
    {"sheets"},
    {"game"},
    {"rules"},
    {"solver", "api"},
    {"play", "analysis"},
    {"heists", "views"},
    {"wording"},
    {"charts", "campaign"},
    {"live"},
    {"discord"},
    {"web", "testing"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHT = {name: height for height, layer in enumerate(LAYERS) for name in layer}


def imported_by(path):
    """The parts of the dotted name of each thing that a file imports from the package."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        modules = []
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            modules = [f"{node.module}.{name.name}" for name in node.names]
        elif isinstance(node, ast.Import):
            modules = [name.name for name in node.names]
        yield from (name.split(".")[1:] for name in modules if name.startswith("latchwork."))


def imports():
    """Each of the package's imports of itself, as the importing part, its file and the module."""
    for path in SOURCE.rglob("*.py"):
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        yield from ((part, path.name, module) for module in imported_by(path))


def test_imports_run_down_only():
    upward = [
        (part, file, module)
        for part, file, module in imports()
        if module[0] != part and HEIGHT.get(module[0], len(LAYERS)) >= HEIGHT[part]
    ]
    assert upward == []


def test_a_campaigns_storage_imports_nothing_of_the_rest_of_it():
    files = (SOURCE / "campaign" / "storage").glob("*.py")
    used = {module[1] for path in files for module in imported_by(path) if module[0] == "campaign"}
    assert used == {"storage"}


def test_only_the_rules_import_a_game():
    named = [
        (part, file, module)
        for part, file, module in imports()
        if part != "rules" and module[0] == "rules" and module[1] in BUILT_IN
    ]
    assert named == []


def test_a_built_in_game_imports_only_what_a_plug_in_can():
    for game in BUILT_IN:
        for path in (SOURCE / "rules" / game).rglob("*.py"):
            for module in imported_by(path):
                is_own = module[:2] == ["rules", game]
                is_offered = module[0] == "game" and len(module) <= 2
                assert is_own or is_offered, f"{path} imports latchwork.{'.'.join(module)}"


def test_a_game_does_not_load_the_readers_of_stat_blocks():
    script = "import sys, latchwork.rules.pathfinder2e; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "latchwork.game.degrees" in loaded.split()
    assert "latchwork.game.published" not in loaded.split()


def test_a_bare_chance_loads_nothing_heavy():
    script = (
        "import sys, latchwork; latchwork.odds(latchwork.task('points disable'));"
        "print(*{name.split('.')[0] for name in sys.modules})"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "latchwork" in loaded.split()
    assert not {"gmpy2", "rich", "matplotlib", "litestar", "sqlite3"} & set(loaded.split())


def test_no_package_has_an_import_cycle():
    files = {path.relative_to(SOURCE).with_suffix("").parts: path for path in SOURCE.rglob("*.py")}
    modules = {name[:-1] if name[-1] == "__init__" else name: path for name, path in files.items()}

    def module_of(name):
        return tuple(name) if tuple(name) in modules else tuple(name[:-1])

    needs = {name: set(map(module_of, imported_by(path))) for name, path in modules.items()}
    assert ("core", "dice") in needs["core", "checks"]
    TopologicalSorter(needs).prepare()


def type_names(path):
    """The classes and type aliases that a file declares."""
    for node in ast.parse(path.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign) and "TypeVar" not in ast.unparse(node.value):
            names = map(ast.unparse, node.targets)
            yield from (name for name in names if re.fullmatch(r"[A-Z]\w*[a-z]\w*", name))


def test_a_type_name_has_one_meaning():
    homes = defaultdict(list)
    for path in SOURCE.rglob("*.py"):
        for name in type_names(path):
            homes[name].append(path.relative_to(SOURCE).as_posix())
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}
