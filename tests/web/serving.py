"""A real `monitor serve`, with its loop."""

import os
import re
import signal
import subprocess
from contextlib import contextmanager

PATIENCE = 60  # seconds, for a loaded machine


@contextmanager
def running(app, *command):
    with app.spawn(*command, "--port", 0, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"(?<=page is at )\S+(?=/)", line)))
        finally:
            process.send_signal(signal.SIGTERM)
            try:
                log = process.communicate(timeout=PATIENCE)[1]
            finally:
                process.kill()
        assert process.returncode == 0 or os.name == "nt", log
        assert "Traceback" not in log
