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


def compare(title, one, two, count):
    """Takes runs as (seconds, output). The quickest counts, since a virtual machine's host takes time from some."""
    assert len(results(one[0][1])) == count
    same = "the same" if all(results(printed) == results(one[0][1]) for _, printed in one + two) else "DIFFERENT"
    alone, both = min(one)[0], min(two)[0]
    print(f"{title}: {count / alone:.0f} a second on one; {alone / both:.2f}x on two (1.7); {same} results")
    print("  seconds:", *(f"{first:.1f}/{second:.1f}" for (first, _), (second, _) in zip(one, two, strict=True)))


def cores(scratch):
    for name, count in (("read_number", 10_000), ("read_line", 1500)):
        run = [*COMMAND, "run", example(name), make_folder(scratch, name, count)]
        runs = [timed(["taskset", "--cpu-list", chosen, *run]) for chosen in ("0", "0,1") * 3]
        compare(f"{name}, cores", runs[::2], runs[1::2], count)


def cluster(scratch):
    contact, folder = Path(scratch, "scheduler.json"), make_folder(scratch, "read_line", 2500)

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
            run = [*COMMAND, "run", example("read_line"), folder, "--scheduler", address]
            runs.append([timed(run) for _ in range(3)])
    finally:
        for process in processes:
            os.killpg(process.pid, signal.SIGKILL)
    compare("read_line, Dask workers", *runs, 2500)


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
