"""Play a WebAssembly game from Python. `Game` needs only NumPy; the environments need Gymnasium."""
import importlib
from typing import TYPE_CHECKING, Any

from .game import Game, State
from .library import Error, Status

if TYPE_CHECKING:
    from .env import Env
    from .vector import VectorEnv

__all__ = ["Env", "Error", "Game", "State", "Status", "VectorEnv"]
_NEEDING_GYMNASIUM = {"Env": ".env", "VectorEnv": ".vector"}


def __getattr__(name: str) -> Any:
    if name not in _NEEDING_GYMNASIUM:
        raise AttributeError(f"module 'cartc' has no attribute '{name}'")
    return getattr(importlib.import_module(_NEEDING_GYMNASIUM[name], __name__), name)
