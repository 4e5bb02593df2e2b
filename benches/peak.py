"""Runs a command, and prints its seconds and its peak memory.

A child's peak starts from its parent's, so this small process is the parent.
"""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps({"seconds": seconds, "megabytes": peak * (1 if sys.platform == "darwin" else 1024) / 1e6}))
