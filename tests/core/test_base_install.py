"""Everything but the book machinery and the PyTorch backend imports with the required dependencies alone."""

import json
import re
import subprocess
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

import lemlib

IMPORT_WITHOUT = """
import importlib, json, sys
hidden, modules = json.load(sys.stdin)
sys.modules.update({name: None for name in hidden if name not in sys.modules})
for module in modules:
    importlib.import_module(module)
"""


def normalized(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def base_install():
    """lemlib and all that it requires, directly or not, with no extra."""
    found, waiting = set(), ["lemlib"]
    while waiting:
        if (name := normalized(waiting.pop())) not in found:
            found.add(name)
            installed = next(iter(metadata.distributions(name=name)), None)
            lines = (installed and installed.requires) or []
            waiting += [re.match(r"[\w.-]+", line)[0] for line in lines if not re.search(r"extra\s*==", line)]
    return found


@cache
def other_packages():
    base = base_install()
    return [
        package
        for package, owners in metadata.packages_distributions().items()
        if base.isdisjoint(map(normalized, owners))
    ]


def import_in_base_install(modules):
    request = json.dumps([other_packages(), modules])
    return subprocess.run(
        [sys.executable, "-c", IMPORT_WITHOUT], input=request, capture_output=True, text=True
    )


def test_every_module_outside_the_book_machinery_imports():
    root = Path(lemlib.__file__).parent
    names = [path.relative_to(root.parent).with_suffix("").parts for path in root.rglob("*.py")]
    base = [parts for parts in names if "sphinxext" not in parts and parts[1:3] != ("pretrained", "backend")]
    modules = [".".join(parts).removesuffix(".__init__") for parts in base]
    assert "lemlib.language._descent" in modules
    result = import_in_base_install(modules)
    assert result.returncode == 0, result.stderr


def test_other_packages_are_really_hidden():
    assert "ModuleNotFoundError" in import_in_base_install(["pytest"]).stderr


def test_importing_lemlib_loads_nothing_heavy_and_certifying_loads_no_language_model():
    code = """
import sys, lemlib
assert "numpy" not in sys.modules
lemlib.certify([0, 1], bits=0)
assert not {"lemlib.language", "matplotlib", "pyarrow"} & set(sys.modules)
for name in lemlib.__all__:
    getattr(lemlib, name)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
