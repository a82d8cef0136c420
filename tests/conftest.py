import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from phonodsl.cli.main import cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """The networks' doctests can't run without the `neural` extra."""
    if not find_spec("torch"):
        models = config.rootpath / "phonodsl/models"
        networks = [models / "backends/neural", *models.glob("kinds/rnn_*.py")]
        config.option.ignore = [*(config.option.ignore or ()), *map(str, networks)]


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Commands keep a record of the grammars that they write, which must not go in the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHONODSL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def reference():
    """The folder of published corpora, grammars and peers' outputs, which we may not ship."""
    folder = os.environ.get("PHONODSL_REFERENCE_DATA")
    if not folder:
        pytest.skip("set PHONODSL_REFERENCE_DATA to the folder of reference data")
    assert Path(folder).is_dir(), f"PHONODSL_REFERENCE_DATA is not a folder: {folder}"
    return Path(folder).resolve()


@pytest.fixture
def run():
    """Run a command in this process: `run("score", model, words).stdout`."""

    def run(*arguments, status=0, stdin=None):
        arguments = [str(argument) for argument in arguments]
        result = CliRunner().invoke(cli, arguments, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
