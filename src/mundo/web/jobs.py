"""Long work, one job at a time and each in a process of its own, so that pages stay quick and a job can be stopped."""

import multiprocessing
import os
import secrets
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from mundo.core.errors import InputError
from mundo.core.progress import reporting

Work = Callable[[], str]
"""Runs in the job's folder, and returns a summary."""


@dataclass
class Job:
    id: str
    kind: str
    """"distances" or "prediction"."""
    title: str
    folder: Path
    state: str = "waiting"
    """Then "running", and at last "done", "failed" or "stopped"."""
    message: str = "Waiting for earlier jobs"
    """The step in hand, the summary, or what went wrong."""
    share: float | None = None
    """How much of the step is done, where that is known."""
    process: BaseProcess | None = None

    @property
    def is_over(self) -> bool:
        return self.state not in ("waiting", "running")


class Jobs:
    def __init__(self, folder: Path) -> None:
        self.by_id: dict[str, Job] = {}
        self._folder, self._queue, self._lock = folder, ThreadPoolExecutor(1), threading.Lock()

    def prepare(self, kind: str, title: str) -> Job:
        """A job with an empty folder for its inputs."""
        name = secrets.token_hex(8)
        (self._folder / name).mkdir()
        return Job(name, kind, title, self._folder / name)

    def start(self, job: Job, work: Work) -> None:
        self.by_id[job.id] = job
        self._queue.submit(self._follow, job, work)

    def stop(self, job: Job) -> None:
        self._update(job, "stopped", "The job was stopped.")
        if job.state == "stopped" and job.process:
            job.process.terminate()

    def close(self) -> None:
        for job in list(self.by_id.values()):
            self.stop(job)
        self._queue.shutdown()

    def _update(self, job: Job, state: str, message: str, share: float | None = None) -> None:
        with self._lock:
            if not job.is_over:
                job.message, job.share, job.state = message, share, state

    def _follow(self, job: Job, work: Work) -> None:
        context = multiprocessing.get_context("spawn")
        incoming, outgoing = context.Pipe(duplex=False)
        try:
            with outgoing, self._lock:
                if job.is_over:
                    return
                process = context.Process(target=_work_in, args=(job.folder, work, outgoing))
                process.start()
                job.process, job.state, job.message = process, "running", "Reading the files"
            with suppress(EOFError):
                while True:
                    self._update(job, *incoming.recv())
            process.join()
        finally:
            incoming.close()
            self._update(job, "failed", "The job ended without a result. The computer may have run out of memory.")


def _work_in(folder: Path, work: Work, server: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then stops its jobs
    os.chdir(folder)  # so that messages and reports name files as they were uploaded
    lock = threading.Lock()

    def advance(step: str, done: int, total: int) -> None:
        with lock:
            server.send(("running", step, done / total if done < total else None))

    try:
        with reporting(advance):
            server.send(("done", work()))
    except InputError as error:
        server.send(("failed", str(error)))
    except MemoryError:
        server.send(("failed", "The computer ran out of memory."))
    except Exception:
        traceback.print_exc()
        server.send(("failed", "This is a fault in mundo, not in your files. The server's terminal has the details."))
