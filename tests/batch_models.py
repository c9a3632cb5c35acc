"""Fake models for a batch's workers, which keep a journal and misbehave for some films."""

import os
import signal
import time
from pathlib import Path

from fakes import fake_models

from coldopen.api.project import Project


def worker_models(journal, test_process, threads=None):
    """A film called crash... kills its worker. Half done, slow... stalls once; stuck..., always."""

    def note(*words):
        with Path(journal).open("a") as file:
            print(os.getpid(), *words, file=file)

    def write_publishing_files(project, *options, real=Project.write_publishing_files):
        name = project.analysis.path.stem
        if name.startswith("crash"):
            os.kill(os.getpid(), signal.SIGKILL)
        first = "stalled" not in Path(journal).read_text()
        if name.startswith("stuck") or (name.startswith("slow") and first):
            note("stalled", name)
            time.sleep(600)
        assert project.models.keep_loaded
        written = real(project, *options)
        note("published", name)
        return written

    if os.getpid() != test_process:
        note("loaded", "models")
        Project.write_publishing_files = write_publishing_files
    return fake_models()
