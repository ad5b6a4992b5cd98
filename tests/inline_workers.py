"""A stand-in for worker processes, each of which takes a second to start."""

import pickle

import pytest

from bot.core.workers.process import Worker


@pytest.fixture
def inline_workers(monkeypatch):
    """Jobs pass through the real queue and through pickle, but run here. Gives the names of those that ran."""
    ran = []

    async def run(_, job, arguments, seconds, at_idle_priority):
        ran.append(job.__name__)
        job, arguments = _sent((job, arguments))
        try:
            return _sent(job(*arguments))
        except Exception as error:
            raise _sent(error) from None

    monkeypatch.setattr(Worker, "run", run)
    return ran


def _sent(value):
    return pickle.loads(pickle.dumps(value))
