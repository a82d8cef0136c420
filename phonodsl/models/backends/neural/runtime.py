"""Running a network repeatably, on the chosen device, and keeping its weights as plain arrays."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module

import numpy as np
lazy import torch

from phonodsl.errors import PhonodslError
from phonodsl.models.backends.backend import Arrays, Backend
from phonodsl.models.backends.settings import BackendSettings
from phonodsl.phonology.arrays import Ints

_SCORING_BATCH_SYMBOLS = 8192


class NeuralBackend[S: BackendSettings, Network: torch.nn.Module](Backend[S]):
    """A kind whose arrays include a network's weights, under PyTorch's names for them."""

    @classmethod
    def check_installed(cls) -> None:
        try:
            import_module("torch")
        except ModuleNotFoundError:
            raise PhonodslError(
                "The networks need PyTorch, which is not installed. "
                'Install it with: pip install "phonodsl[neural]"'
            ) from None

    @abstractmethod
    def _untrained(self) -> Network:
        """A network of the right shape."""

    def check(self) -> None:
        with seeded(0):
            for name, tensor in self._untrained().state_dict().items():
                self.expect(name, np.float32, *tensor.shape)

    @cached_property
    def _network(self) -> Network:
        """In double precision, so that a score does not depend on the words scored with it."""
        with seeded(0):
            network = self._untrained().double()
        network.load_state_dict({n: torch.tensor(self.arrays[n]) for n in network.state_dict()})
        return network.eval().requires_grad_(False)


def find_device(name: str) -> torch.device:
    """The device, if this machine and this build of PyTorch have it."""
    available = ["cpu"]
    if torch.cuda.is_available():
        available += ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if torch.backends.mps.is_available():
        available.append("mps")
    if name not in available:
        raise PhonodslError(
            f"There is no device {name!r} here. PyTorch {torch.__version__} finds: "
            f"{', '.join(available)}. A GPU needs its driver, and a build of PyTorch made for it."
        )
    return torch.device(name)


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads change the order of sums, and networks this small gain little from them."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def seeded(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Run repeatably. The caller's random numbers on the CPU go on as if nothing had happened."""
    with one_thread(), torch.random.fork_rng(devices=[]):
        if device is None or device.type == "cpu":
            torch.default_generator.manual_seed(seed)
        else:
            torch.manual_seed(seed)
        yield


def weights_of(network: torch.nn.Module) -> Arrays:
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def equal_batches(lengths: Ints, size: int | None = None) -> list[Ints]:
    """Positions in batches of one length each, which need no padding. They keep their order."""
    order = np.argsort(lengths, kind="stable")
    batches: list[Ints] = []
    for length, start, number in zip(
        *np.unique(lengths[order], return_index=True, return_counts=True), strict=True
    ):
        most = size or max(1, _SCORING_BATCH_SYMBOLS // (length + 1))
        batches += np.array_split(order[start : start + number], -(-number // most))
    return batches
