"""Logic programming and SAT reasoning, with the reason for every answer.

`sat` says what follows from sentences, `asp` finds the best answers of a program, and `strips` finds the cheapest plan.
"""

import importlib

# The programs import this package too, and start sooner without `typing` and the reasoners' wrappers.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import asp, sat, strips
    from .errors import Error, InputError, InputWarning, NoAnswerError, SolverError
    from .strips import plan
else:

    def __getattr__(name: str) -> object:
        if name in ("asp", "sat", "strips"):
            return importlib.import_module(f".{name}", __name__)
        if name in __all__:
            return getattr(importlib.import_module(".strips" if name == "plan" else ".errors", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = ["Error", "InputError", "InputWarning", "NoAnswerError", "SolverError", "asp", "plan", "sat", "strips"]
