import os
import subprocess
import sys

import pytest

from hf_bilingual import Aligner
from hf_bilingual.cli import main

os.environ.update(HF_UPDATE_DOWNLOAD_COUNTS="0", HF_HUB_DISABLE_TELEMETRY="1")


@pytest.fixture(scope="session")
def aligner():
    """The default model on the default path."""
    return Aligner.from_pretrained()


@pytest.fixture
def run_cli(capsys):
    """Run a command in this process; gives its exit status, output and errors."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def run_python():
    """Run Python in a new process."""

    def run(*arguments, stdin="", cwd=None, **environment):
        command = [sys.executable, *map(str, arguments)]
        env = os.environ | {key: str(value) for key, value in environment.items()}
        return subprocess.run(command, input=stdin, cwd=cwd, env=env, capture_output=True, encoding="utf-8")

    return run
