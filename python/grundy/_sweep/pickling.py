"""Jobs and results as bytes, for another process.

`cloudpickle` sends a class of a script or a notebook by value, and on loading overwrites the
methods of any earlier copy, or of the class itself, with the variables that came along. So here
each job gets a copy of its own, and that goes back as a token for the original.
"""

import functools
import io
import pickle
import sys
import weakref
from collections.abc import Callable
from types import FunctionType
from typing import Any

from grundy._errors import InputError
from grundy._functions import CACHED, is_users
from grundy._reach import attributes

_originals: dict[str, type] = {}
_tokens_of_copies = weakref.WeakKeyDictionary[type, str]()


def pickled(value: Any) -> bytes:
    """A batch or its results."""
    from cloudpickle import Pickler  # type: ignore[import-untyped]

    class Returning(Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, type) and value in _tokens_of_copies:
                return _original, (_tokens_of_copies[value],)
            return super().reducer_override(value)

    Returning(stream := io.BytesIO()).dump(value)
    return stream.getvalue()


def sealed(job: Any) -> bytes:
    """A job with callbacks, and the variables that they read as those are now."""
    from cloudpickle import Pickler

    sentinels: dict[int, tuple[Any, str]] = {}

    class Sending(Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, CACHED):
                return _cached, (value.__wrapped__, value.cache_parameters()), attributes(value)
            if id(value) in sentinels:
                return getattr, sentinels[id(value)]
            if is_users(value):
                # A function that went by its name would read the worker's variables.
                sentinels.update(_sentinels(value))
                return super().reducer_override(_twin(value))
            recipe = super().reducer_override(value)
            if isinstance(value, type) and recipe is not NotImplemented and len(recipe) > 2:
                make, (*arguments, token, extra), *rest = recipe
                _originals[token] = value
                return _copy_of_class, (make, arguments, token, extra), *rest
            return recipe

    try:
        Sending(stream := io.BytesIO()).dump(job)
    except Exception as error:
        cause = f"this callback cannot be sent to another process: {error}"
        raise InputError(cause, "keep that out of its functions, or sweep on threads") from None
    return stream.getvalue()


def _copy_of_class(make: Callable[..., type], arguments: list[Any], token: str, extra: Any) -> type:
    copy = make(*arguments, None, extra)
    _tokens_of_copies[copy] = token
    return copy


def _original(token: str) -> type:
    """Or on the worker, where `portable` tries a pickle out, any copy."""
    copies = (copy for copy, own in list(_tokens_of_copies.items()) if own == token)
    return _originals.get(token) or next(copies)


def _sentinels(function: FunctionType) -> dict[int, tuple[Any, str]]:
    """Each bare `object()` of its module. The worker's classes from there know only their own."""
    module = sys.modules.get(function.__module__)
    if module is None or module.__name__ in ("__main__", "__mp_main__"):
        return {}
    return {id(each): (module, name) for name, each in vars(module).items() if type(each) is object}


def _cached(function: FunctionType, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _twin(function: FunctionType) -> FunctionType:
    """The same function, but not the one that its module has under its name."""
    twin = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    for name in ("__dict__", "__kwdefaults__", *functools.WRAPPER_ASSIGNMENTS):
        setattr(twin, name, getattr(function, name))
    return twin


def portable(error: Exception) -> Exception:
    """An exception of the user's own may not survive pickling."""
    try:
        pickle.loads(pickled(error))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")
    return error
