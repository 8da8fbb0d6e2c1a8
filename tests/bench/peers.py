"""usage: peers.py LIBRARY SETUP TIMED. Prints the seconds that the statement TIMED takes."""

import importlib
import sys
import time

library, setup, timed = sys.argv[1:]
scope = {{"networkit": "nk", "powerlaw": "pl", "igraph": "ig", "graph_tool.all": "gt"}[library]: importlib.import_module(library)}
exec(setup, scope)
times = []
while len(times) < 3 and sum(times) < 4:
    start = time.perf_counter()
    exec(timed, scope)
    times.append(time.perf_counter() - start)
print(f"\n{min(times)}")
