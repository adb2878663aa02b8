"""Handing one job to the writer from outside an event loop."""

import asyncio
import signal
import threading

from tui.files.disk import Disk
from tui.files.jobs import Job, Result
from tui.files.steps import Plan
from tui.files.writer import Writer, preview

STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)


def submit(disk: Disk, job: Job, dry_run: bool = False) -> Plan:
    """Run a job to its end, even if a signal arrives meanwhile, or only plan it."""

    async def run() -> Result:
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                asyncio.get_running_loop().add_signal_handler(number, lambda: None)
        async with Writer(disk) as writer:
            return await writer.submit(job)

    return preview(disk, job) if dry_run else asyncio.run(run()).done()
