"""Times the jobs of jobs.py whose names match a pattern, beside their peers. See sfbench(7)."""

import functools
import os
import pathlib
import re
import subprocess
import sys
import time

import jobs

HERE = pathlib.Path(__file__).resolve().parent


def shell(command: str) -> None:
    subprocess.run(["bash", "-o", "pipefail", "-c", command], stdout=subprocess.DEVNULL, check=True,
                   env={**os.environ, "ROOT": str(HERE.parent.parent)})


def make_inputs(text: str) -> None:
    for name, recipe in jobs.INPUTS.items():
        if re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", text) and not os.path.exists(name):
            make_inputs(recipe)
            shell(f"( {recipe} ) > partial && mv partial {name}")


@functools.cache
def time_command(command: str) -> float:
    make_inputs(command)
    times: list[float] = []
    while len(times) < 2 and sum(times) < 3 or len(times) < 9 and sum(times) < 1.5:
        start = time.perf_counter()
        shell(command)
        times.append(time.perf_counter() - start)
    return min(times)


@functools.cache
def time_peer(peer: jobs.Peer) -> float:
    if peer.library == "shell":
        return time_command(peer.timed) * peer.scale
    make_inputs(peer.setup + " " + peer.timed)
    python = os.environ["NETWORKIT_PYTHON"] if peer.library in ("networkit", "powerlaw") else sys.executable
    if not os.path.exists(python):
        return float("nan")
    return float(subprocess.check_output([python, HERE / "peers.py", peer.library, peer.setup, peer.timed]).split()[-1]) * peer.scale


def measure_size(size: jobs.Size) -> float:
    make_inputs(size.command)
    shell(size.command.replace("PEAK", "/usr/bin/time -f %M -o size"))
    number = float(pathlib.Path("size").read_text())
    return number * (1024 if "PEAK" in size.command else 1) / size.items


def main() -> None:
    pattern = sys.argv[1]
    print(f"{'job':44}{'seconds':>9}  {'peer':26}{'seconds':>9}{'ratio':>9}{'target':>8}")
    ranking = []
    for job in jobs.JOBS:
        if re.search(pattern, job.name):
            ours, theirs = time_command(job.command), time_peer(job.peer)
            missed = "  MISSED" if job.target and theirs / ours < job.target else ""
            target = f"{job.target:.3g}" if job.target else "-"
            line = f"{job.name:44}{ours:9.3f}  {job.peer.name:26}{theirs:9.3f}{theirs / ours:9.2f}{target:>8}{missed}"
            ranking.append((theirs / ours / (job.target or 1), line))
            print(line, flush=True)
    for size in jobs.SIZES:
        if re.search(pattern, size.name):
            value = measure_size(size)
            print(f"{size.name:44}{value:9.2f}  at most {size.limit}{'  MISSED' if value > size.limit else ''}", flush=True)
    print("\nFurthest from their peers:", *(line for _, line in sorted(ranking)[:10]), sep="\n")


main()
