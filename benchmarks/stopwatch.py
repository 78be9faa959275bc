"""Runs a command, and prints its seconds and its peak memory in bytes.

It is a process of its own because a child's peak starts from that of its parent.
"""

import resource
import subprocess
import sys
import time

began = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=sys.stderr, check=False).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - began, peak if sys.platform == "darwin" else peak * 1024)
sys.exit(status)
