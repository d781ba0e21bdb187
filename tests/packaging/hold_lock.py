#!/usr/bin/env python3
"""Usage: hold_lock.py FILE COMMAND...

Locks FILE as apt does, and lets go once COMMAND says that it is waiting. Succeeds if it said so and then succeeded.
"""

import fcntl
import subprocess
import sys


def main(path, *command):
    with open(path, "w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        waited = any("waiting" in line for line in process.stdout)
    process.communicate()
    sys.exit(process.returncode if waited else "The command did not wait for the lock.")


if __name__ == "__main__":
    main(*sys.argv[1:])
