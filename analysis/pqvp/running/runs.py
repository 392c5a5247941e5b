"""Simulates a configuration once, and from then on gives its stored result."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Protocol

from pqvp.base.catalogue import Json
from pqvp.inputs.config import Config
from pqvp.running import reads
from pqvp.running.files_read import may_read_more
from pqvp.running.identity import Fingerprints, check_input
from pqvp.running.tasks import Outcome, Runner, Task, failure


class Store(Protocol):
    """Where results are kept, by name."""

    def result(self, point: str) -> Json | None: ...

    def write_result(self, point: str, data: Json) -> None: ...


class Runs:
    """A task's name covers the files that its settings name. A result's also covers those that the
    user's RTL sought, which takes the two steps of pqvp.reads."""

    def __init__(
        self, store: Store, fingerprints: Fingerprints, runner: Runner, timeout_s: float
    ) -> None:
        self._store, self._fingerprints = store, fingerprints
        self._runner, self._timeout_s = runner, timeout_s
        self.simulated = self.reused = 0
        self._names: dict[str, str] = {}
        """Of results by those of their tasks, where the two differ."""
        self._last_sought: list[str] = []

    def complete(self, configs: Iterable[Config], advance: Callable[[], None]) -> None:
        """Runs those that have no result. A failure is never reused: it may be the machine's."""

        def missing() -> Iterator[Task]:
            for task in map(self._task, configs):
                if self._is_stored(task):
                    self.reused += 1
                    advance()
                else:
                    yield task

        def ended(task: Task, outcome: Outcome) -> None:
            for name, stamp in outcome.sought:
                if stamp:
                    check_input(Path(name))
                self._fingerprints.check_seen_as(Path(name), stamp)
            self._fingerprints.check_unchanged()
            sought = sorted({name for name, _ in outcome.sought})
            self._store.write_result(self._settle(task, sought), outcome.result)
            self.simulated += 1
            advance()

        self._runner(missing(), ended)

    def result(self, config: Config) -> tuple[str, Json]:
        """The name and the result of a configuration that `complete` was given."""
        name = self._task(config).name
        name = self._names.get(name, name)
        result = self._store.result(name)
        if result is None:
            self._fingerprints.check_unchanged()
            return name, failure("internal_error", "its result file is gone; run it again")
        return name, result

    def _is_stored(self, task: Task) -> bool:
        lists: list[list[str]] = [[]]
        if may_read_more(task.config):
            # Points mostly seek the same files, so a lost cache costs few runs.
            lists += [*reads.earlier(task.name), self._last_sought]
        for sought in lists:
            result = self._store.result(self._fingerprints.with_sought(task.name, sought))
            if result and result.get("status") == "ok":
                self._settle(task, sought)
                return True
        return False

    def _settle(self, task: Task, sought: list[str]) -> str:
        """Gives the name of the task's result."""
        self._names.pop(task.name, None)
        if not sought:
            return task.name
        reads.remember(task.name, sought)
        self._last_sought = sought
        self._names[task.name] = self._fingerprints.with_sought(task.name, sought)
        return self._names[task.name]

    def _task(self, config: Config) -> Task:
        inputs = [path.absolute() for path in config.inputs if path not in config.platform_files]
        return Task(self._fingerprints.of_point(config, inputs), config, inputs, self._timeout_s)
