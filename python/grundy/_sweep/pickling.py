"""Jobs and results as bytes, for another process."""

import functools
import io
import pickle
from types import FunctionType
from typing import Any

from grundy._errors import InputError
from grundy._functions import CACHED, is_users


def pickled(value: Any) -> bytes:
    """By `cloudpickle` where there is that, since it takes functions and classes along."""
    try:
        import cloudpickle  # type: ignore[import-untyped]
    except ImportError:
        return pickle.dumps(value)
    return bytes(cloudpickle.dumps(value))


def sealed(job: Any) -> bytes:
    """A job with callbacks, and the variables that they read as those are now."""
    try:
        from cloudpickle import Pickler
    except ImportError:
        cause = "a callback cannot be sent to another process without `cloudpickle`"
        raise InputError(cause, "install that, or sweep on threads") from None

    class ByValue(Pickler):  # type: ignore[misc]
        """A function that went by its name would read the worker's variables."""

        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, CACHED):
                return _cached, (value.__wrapped__, value.cache_parameters())
            return super().reducer_override(_twin(value) if is_users(value) else value)

    stream = io.BytesIO()
    try:
        ByValue(stream).dump(job)
    except Exception as error:
        cause = f"this callback cannot be sent to another process: {error}"
        raise InputError(cause, "keep that out of its functions, or sweep on threads") from None
    return stream.getvalue()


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


def portable(error: Exception) -> Any:
    """An exception of the user's own may not survive pickling."""
    try:
        return pickle.loads(pickled(error))
    except Exception:
        return RuntimeError(f"{type(error).__name__}: {error}")
