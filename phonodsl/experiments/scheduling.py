"""Running tasks in this process, on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Generator, Mapping
from concurrent.futures import BrokenExecutor, CancelledError

lazy from joblib import Parallel, cpu_count, delayed

from phonodsl.errors import PhonodslError
from phonodsl.experiments.single_run import Outcome, SingleRun, attempt
from phonodsl.reporter import option

Attempts = Generator[tuple[str, Outcome | str]]
Tell = Callable[[str], None]

_CONNECTING_SECONDS = 10
_LOST = "A worker was stopped, perhaps for want of memory. The finished runs are kept."


def attempts(
    tasks: Mapping[str, SingleRun], jobs: int | None, scheduler: str | None, tell: Tell
) -> Attempts:
    """Each task's key and outcome, in the order in which they finish."""
    if tasks:
        yield from _on_cluster(tasks, scheduler, tell) if scheduler else _on_cores(tasks, jobs)


def _on_cores(tasks: Mapping[str, SingleRun], jobs: int | None) -> Attempts:
    jobs = min(jobs or cpu_count(), len(tasks))
    # Batches would hold finished runs back, and an interruption would then lose them.
    parallel = Parallel(jobs, "loky", "generator_unordered", batch_size=1, max_nbytes=None)
    try:
        yield from parallel(delayed(attempt)(key, each, jobs > 1) for key, each in tasks.items())
    except BrokenExecutor:
        raise PhonodslError(f"{_LOST} Try again with fewer {option('jobs')}.") from None


def _on_cluster(tasks: Mapping[str, SingleRun], address: str, tell: Tell) -> Attempts:
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.comm.addressing import get_address_host_port
    except ModuleNotFoundError:
        raise PhonodslError(
            f'{option("scheduler")} needs Dask. Install it with: pip install "phonodsl[cluster]"'
        ) from None
    try:
        # A client that is given a malformed address hangs as it closes.
        get_address_host_port(address)
    except ValueError:
        raise PhonodslError(
            f"A scheduler's address is like tcp://HOST:8786, not {address}"
        ) from None
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PhonodslError(f"There is no Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            tell(f"Waiting for a worker to join {address}.")
        # With no other reference to it, a result leaves the cluster's memory once it is here.
        pending = as_completed(loop=client.loop)
        for key, task in tasks.items():
            pending.add(client.submit(attempt, key, task, True, pure=False))
        try:
            for future in pending:
                yield future.result()
        except KilledWorker:
            raise PhonodslError(f"{_LOST} Every worker needs phonodsl installed.") from None
        except CancelledError, OSError:
            raise PhonodslError(f"Lost the scheduler {address}. Finished runs are kept.") from None
