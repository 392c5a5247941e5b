"""Simulates a configuration once, and from then on gives its stored result."""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from pqvp.catalogue import Json
from pqvp.config import Config
from pqvp.sweeps.identity import Fingerprints
from pqvp.sweeps.running import Runner, Task, failure


class Store(Protocol):
    """Where results are kept, by name."""

    def result(self, point: str) -> Json | None: ...

    def write_result(self, point: str, data: Json) -> None: ...


class Runs:
    def __init__(
        self, store: Store, fingerprints: Fingerprints, runner: Runner, timeout_s: float
    ) -> None:
        self._store, self._fingerprints = store, fingerprints
        self._runner, self._timeout_s = runner, timeout_s
        self.simulated = self.reused = 0

    def complete(self, configs: Iterable[Config], advance: Callable[[], None]) -> None:
        """Runs those that have no result. A failure is never reused: it may be the machine's."""

        def missing() -> Iterator[Task]:
            for task in map(self._task, configs):
                if (self._store.result(task.name) or {}).get("status") == "ok":
                    self.reused += 1
                    advance()
                else:
                    yield task

        def ended(task: Task, result: Json) -> None:
            self._fingerprints.check_unchanged()
            self._store.write_result(task.name, result)
            self.simulated += 1
            advance()

        self._runner(missing(), ended)

    def result(self, config: Config) -> tuple[str, Json]:
        """The name and the result of a configuration that `complete` was given."""
        name = self._task(config).name
        result = self._store.result(name)
        if result is None:
            self._fingerprints.check_unchanged()
            return name, failure("internal_error", "its result file is gone; run it again")
        return name, result

    def _task(self, config: Config) -> Task:
        inputs = [path.absolute() for path in config.inputs if path not in config.platform_files]
        return Task(self._fingerprints.of_point(config, inputs), config, inputs, self._timeout_s)
