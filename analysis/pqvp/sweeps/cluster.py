"""Runs points on a Dask cluster, whose workers see none of the client's files."""

import json
import os
import queue
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from pqvp.base.errors import InputError, Place, PqvpError
from pqvp.running.tasks import Ended, Outcome, Runner, Task, failure
from pqvp.sweeps.parcel import Shipment, run_parcel

_CONNECT_SECONDS = 15
_PATIENCE_SECONDS = 3
_FEWEST_IN_FLIGHT = 64
_IN_FLIGHT_FOR_A_THREAD = 4


@contextmanager
def connect(address: str, simulator: str) -> Iterator[Runner]:
    """`simulator` is the digest that each worker's must equal."""
    place = Place(f"--scheduler {address}")
    if not address.strip():
        raise InputError("the address is empty; write it as in tcp://HOST:8786", place)
    try:
        import distributed
    except ImportError:
        raise InputError("needs Dask; install pqvp's extra `cluster`", place) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"no Dask scheduler answers ({error}); start one, and name it as in tcp://HOST:8786",
            place,
        ) from None
    try:
        yield partial(_run, dask, client, simulator, place)
    finally:
        client.close()


def _run(
    dask: Any, client: Any, simulator: str, place: Place, tasks: Iterable[Task], ended: Ended
) -> None:
    """The scheduler gives the points of a worker that dies to another."""
    running: dict[str, tuple[Shipment, Any]] = {}
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    last_sought: dict[str, list[str]] = {}

    def send(shipment: Shipment) -> None:
        key = f"point-{os.urandom(16).hex()}"
        future = client.submit(run_parcel, shipment.pack(), key=key)
        # Dask forgets a point whose future nobody holds.
        running[key] = shipment, future
        future.add_done_callback(finished.put)

    def finish_one() -> None:
        future = _wait_for_one(finished, client, place)
        shipment, _ = running.pop(future.key)
        try:
            outcome = future.result()
        except dask.KilledWorker:
            outcome = Outcome(
                failure("internal_error", "each worker that took this point died"), []
            )
        except PqvpError as error:
            raise InputError(str(error), place) from None
        except Exception as error:
            raise PqvpError(
                f"the cluster failed ({type(error).__name__}: {error}); check that its scheduler "
                "and workers run, with this pqvp installed, and run the sweep again to resume",
                place,
            ) from None
        future.release()
        if whole := shipment.receive(outcome):
            last_sought[_design(shipment.task)] = [name for name, stamp in whole.sought if stamp]
            ended(shipment.task, whole)
        else:
            send(shipment)

    most = _FEWEST_IN_FLIGHT
    for count, task in enumerate(tasks):
        # Workers come and go.
        if count % _FEWEST_IN_FLIGHT == 0:
            most = max(_FEWEST_IN_FLIGHT, _IN_FLIGHT_FOR_A_THREAD * sum(client.nthreads().values()))
        send(Shipment(task, simulator, last_sought.get(_design(task), ())))
        while len(running) >= most:
            finish_one()
    while running:
        finish_one()


def _design(task: Task) -> str:
    """Points with the same manifests mostly seek the same files."""
    return json.dumps(list(task.config.data.get("documents", ())))


def _wait_for_one(finished: queue.SimpleQueue[Any], client: Any, place: Place) -> Any:
    """A batch system may take hours to start a worker, so having none is no error."""
    has_told = False
    while True:
        with suppress(queue.Empty):
            return finished.get(timeout=_PATIENCE_SECONDS)
        if not has_told and client.status == "running" and _has_no_worker(client):
            has_told = True
            print(
                f"{place.label}: has no worker; waiting for one. "
                f"To start one: dask worker {client.scheduler.address}",
                file=sys.stderr,
                flush=True,
            )


def _has_no_worker(client: Any) -> bool:
    try:
        return not client.nthreads()
    except OSError:
        return False  # The scheduler is gone, which its futures will soon tell.
