"""A tw_context, whose failures become exceptions and whose warnings become Python's."""

import inspect
import json
import logging
import signal
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from ctypes import byref, c_int, c_void_p, string_at
from types import FrameType
from typing import Any, NamedTuple

from . import _library
from ._errors import BY_STATUS, InputError, OutOfMemory, Stopped, TetwaveWarning
from ._library import Report, c_text, c_words, library, whole_number

logger = logging.getLogger("tetwave")


class Progress(NamedTuple):
    """How far a job is. If `estimated`, the run stops by itself, and `steps` and `seconds_left` are guesses."""

    step: int
    steps: int
    seconds: float
    seconds_left: float
    estimated: bool


Follower = Callable[[Progress], object]


class Listener:
    """Gathers what happens during a call. An exception cannot pass through C, so it waits here and stops the job."""

    def __init__(self) -> None:
        self.messages: list[tuple[int, str]] = []
        self.raised: BaseException | None = None
        self.follower: Follower | None = None
        self.reword: Callable[[str], str] = str

    def on_log(self, _user: object, severity: int, message: bytes) -> None:
        self.messages.append((severity, message.decode(errors="replace")))

    def on_progress(self, _user: object, state: Any) -> bool:
        try:
            self.pass_messages_on()
            progress = Progress(*(getattr(state.contents, name) for name in Progress._fields))
            answer = self.follower(progress) if self.follower and not self.raised else None
            return (answer is None or bool(answer)) and not self.raised
        except BaseException as error:
            self.raised = self.raised or error
            return False

    def pass_messages_on(self) -> None:
        messages, self.messages = self.messages, []
        for severity, message in messages:
            if severity == _library.WARNING:
                warnings.warn(self.reword(message), TetwaveWarning, stacklevel=level_of_caller())
            else:
                logger.info("%s", self.reword(message))

    @contextmanager
    def holding_signals(self) -> Iterator[None]:
        """Python would run a signal's handler as a callback begins, where ctypes drops what it raises."""
        in_main_thread = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGALRM, signal.SIGUSR1) if in_main_thread else ()
        handlers = {int(number): handler for number in numbers if callable(handler := signal.getsignal(number))}

        def handle(number: int, frame: FrameType | None) -> None:
            try:
                handlers[number](number, frame)
            except BaseException as error:
                self.raised = self.raised or error

        try:
            for number in handlers:
                signal.signal(number, handle)
            yield
        finally:
            for number, handler in handlers.items():
                if signal.getsignal(number) is handle:
                    signal.signal(number, handler)


def level_of_caller() -> int:
    """The stacklevel at which a warning names the user's line."""
    level, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level


class Context:
    """Owns the C objects that are made with it, and frees them when it is closed or dropped."""

    def __init__(self) -> None:
        self.handle = library.tw_context_create()
        if not self.handle:
            raise OutOfMemory("out of memory")
        self.listener = Listener()
        self._lock = threading.Lock()
        self._owned = ExitStack()
        self._owned.callback(library.tw_context_free, self.handle)
        self._free = weakref.finalize(self, self._owned.close)
        self._free.atexit = False  # another thread may still be in the library
        self._on_log = _library.LogCallback(self.listener.on_log)
        self._on_progress = _library.ProgressCallback(self.listener.on_progress)
        library.tw_context_on_log(self.handle, self._on_log, None)
        library.tw_context_on_progress(self.handle, self._on_progress, None)

    def close(self) -> None:
        with self._alone():
            self._free()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise InputError("this simulation is busy; use it from one thread at a time, and not from its callback")
        try:
            yield
        finally:
            self._lock.release()

    def ask(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls a function that cannot fail."""
        with self._alone():
            if not self._free.alive:
                raise InputError("this simulation is closed; create a new one")
            return function(*arguments)

    def call(self, function: Callable[..., int], *arguments: object, follower: Follower | None = None) -> None:
        """Calls a function that returns a status."""
        self.ask(self._listen_to, function, arguments, follower)

    def _listen_to(
        self, function: Callable[..., int], arguments: tuple[object, ...], follower: Follower | None
    ) -> None:
        listener = self.listener
        listener.follower = follower
        with listener.holding_signals():
            status = function(*arguments)
        raised, listener.raised, listener.follower = listener.raised, None, None
        message = listener.reword(library.tw_context_error(self.handle).decode(errors="replace")) if status else ""
        if raised:
            if BY_STATUS.get(status) is Stopped:
                raised.add_note(message)
            raise raised
        listener.pass_messages_on()
        if status:
            raise BY_STATUS[status](message)

    def make(self, function: Callable[..., int], free: Callable[[c_void_p], None], *arguments: object) -> c_void_p:
        """Calls a function that takes the context first, and the place of a new object last."""
        made = c_void_p()
        self._owned.callback(free, made)
        self.call(function, self.handle, *arguments, byref(made))
        return made

    def report(self, function: Callable[..., int], *arguments: object, follower: Follower | None = None) -> Report:
        """Calls a function whose last argument is a report."""
        text = c_void_p()
        try:
            self.call(function, *arguments, byref(text), follower=follower)
            report: Report = json.loads(string_at(text))
            return report
        finally:
            library.tw_report_free(text)

    def options(self, backend: str, threads: int | None) -> _library.Options:
        kind = c_int()
        known = c_words(list(_library.BACKENDS))
        self.call(library.tw_choose, self.handle, b"back end", c_text(backend), *known, byref(kind))
        return _library.Options(kind.value, 0 if threads is None else whole_number("threads", threads, 1, 32))
