"""Throughput, start-up time and a long interrupted run, through the command line.

python -m tests.benchmarks.batches [start] [cores] [cluster] [soak]    (Linux; with no word, all of them)
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from glyphwire_filters.core import shipped
from tests.cli.calling import COMMAND, line_count, wait_until


def example(name):
    return shipped(f"projects/{name}/{name}.gwproj")


def samples(name):
    return sorted((example(name).parent / "samples").iterdir())


def make_folder(parent, name, count, broken_every=0):
    folder = Path(tempfile.mkdtemp(dir=parent))
    for number, sample in enumerate(islice(cycle(samples(name)), count)):
        content = sample.read_bytes()
        is_broken = broken_every and number % broken_every == 0
        (folder / f"{number}{sample.suffix}").write_bytes(content[: len(content) // 2] if is_broken else content)
    return folder


def timed(command, **options):
    start = time.perf_counter()
    printed = subprocess.run(list(map(str, command)), capture_output=True, **options).stdout
    return time.perf_counter() - start, printed


def results(printed):
    return [{**json.loads(line), "ms": 0} for line in printed.splitlines()]


def start(scratch):
    picture = samples("read_number")[0]
    run = [*COMMAND, "run", example("read_number"), picture]
    peer = f"from rapidocr import RapidOCR; RapidOCR()({str(picture)!r}, use_det=False, use_cls=False)"
    print(f"first run, nothing compiled: {timed(run, env={**os.environ, 'NUMBA_CACHE_DIR': scratch})[0]:.1f} s (10)")
    for name, command in (("--help", [*COMMAND, "--help"]), ("run", run), ("RapidOCR", [sys.executable, "-c", peer])):
        print(f"{name}: {min(timed(command)[0] for _ in range(5)):.2f} s")


def cores(scratch):
    for name, count in (("read_number", 20_000), ("read_line", 3000)):
        run = [*COMMAND, "run", example(name), make_folder(scratch, name, count)]
        one, first = timed(["taskset", "--cpu-list", "0", *run])
        two, second = timed(["taskset", "--cpu-list", "0,1", *run])
        with ThreadPoolExecutor() as pool:  # Two cores share a cache and a memory bus, whatever runs on them.
            apart = max(pool.map(lambda core: timed(["taskset", "--cpu-list", core, *run])[0], "01"))  # noqa: B023
        assert len(results(first)) == count
        same = "the same" if results(first) == results(second) else "DIFFERENT"
        print(f"{name}: {count / one:.0f} a second on one core; {one / two:.2f}x on two (1.7); {same} results")
        print(f"  two separate runs at once give {2 * one / apart:.2f}x")


def cluster(scratch):
    contact, folder = Path(scratch, "scheduler.json"), make_folder(scratch, "read_line", 4000)

    def dask(*arguments):
        where = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file"]
        command = [sys.executable, "-m", "dask", *arguments, *where, contact]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)

    processes, runs = [dask("scheduler", "--port", "0")], []
    try:
        for _ in range(2):
            processes.append(dask("worker", "--nthreads", "1", "--local-directory", scratch))
            time.sleep(5)
            address = json.loads(contact.read_text())["address"]
            runs.append(timed([*COMMAND, "run", example("read_line"), folder, "--scheduler", address]))
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
    same = "the same" if results(runs[0][1]) == results(runs[1][1]) else "DIFFERENT"
    print(
        f"two Dask workers: {runs[0][0] / runs[1][0]:.2f}x one (1.7); {len(results(runs[1][1]))} rows; {same} results"
    )


def megabytes(process):
    """Resident memory of a run and its workers."""
    listing = subprocess.check_output(["ps", "-o", "rss=", "--pid", str(process.pid), "--ppid", str(process.pid)])
    return sum(map(int, listing.split())) / 1024


def soak(scratch):
    folder, output = make_folder(scratch, "read_number", 100_000, broken_every=100), Path(scratch, "soak.jsonl")
    command = [*COMMAND, "run", example("read_number"), folder, "--output", output, "--resume"]
    process, memory = subprocess.Popen(command), []
    for rows in (10_000, 90_000):
        wait_until(lambda: time.sleep(0.5) or line_count(output) >= rows, seconds=900)  # noqa: B023
        memory.append(megabytes(process))
    process.kill()
    process.wait()
    subprocess.run(command)
    rows = results(output.read_bytes())
    once = Counter(row["source"] for row in rows) == Counter(map(str, folder.iterdir()))
    print(f"{len(rows):,} rows after a kill and --resume, {'one' if once else 'NOT one'} for each picture")
    print(f"{sum(row['status'] == 'error' for row in rows):,} errors (1,000 pictures are broken)")
    print(f"memory at 10,000 and 90,000 rows: {memory[0]:.0f} and {memory[1]:.0f} MB")


if __name__ == "__main__":
    for part in (start, cores, cluster, soak):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(scratch)
