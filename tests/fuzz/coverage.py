"""Let atheris see which branches of the project's Python an input takes."""

import gc
from pathlib import Path
from types import FunctionType

import atheris
from numba.core.dispatcher import Dispatcher

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = (str(ROOT / "semdecode"), str(ROOT / "moses_wrappers"))


def instrument_project():
    """Numba cannot compile instrumented bytecode, so kernels and the code that generates them are left as they are."""
    objects = gc.get_objects()
    compiled = {item.py_func for item in objects if issubclass(type(item), Dispatcher)}
    for item in objects:
        if type(item) is FunctionType and item not in compiled:
            file = item.__code__.co_filename
            if file.startswith(PACKAGES) and Path(file).parent.name != "kernels":
                atheris.instrument_func(item)
