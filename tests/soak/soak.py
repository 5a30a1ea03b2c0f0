#!/usr/bin/env python3
"""Run the suites' seeded tests under drawn layouts.

A batch is one process or MPI job: an algorithm, a policy, workers, ranks and a placement, with a
run of seeds. Each seed draws its input and its block sizes, and meets the suite's checker.
"""

import argparse
import json
import os
import queue
import random
import shlex
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

SKIPPED = 77

# By suite, the group and the test that takes one case from each seed.
DRAWN_TESTS = {
    "cholesky": ("random", "drawn_matrices"),
    "indefinite": ("random", "drawn_matrices"),
    "unsymmetric": ("random", "drawn_matrices"),
    "complex": ("random", "drawn_matrices"),
    "spmv": ("products", "drawn_matrices_multiply_and_come_back"),
    "cg": ("cg", "drawn_matrices_are_solved"),
    "graph": ("building", "drawn_graphs_are_stored_exactly"),
    "traversal": ("random", "drawn_graphs_get_right_answers"),
    "forest": ("random", "drawn_graphs_get_kruskals_forest"),
    "paths": ("random", "drawn_graphs_get_right_answers"),
    "chain": ("random", "short_chains"),
    "loadflow": ("random", "small_networks"),
    "tasks": ("programs", "drawn_programs_match_their_serial_run"),
}

LAUNCHER_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


@dataclass
class Batch:
    suite: str
    cases: int
    layout: str
    settings: dict
    command: list

    def __str__(self):
        return shlex.join(
            [f"{name}={value}" for name, value in self.settings.items()] + self.command
        )


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, after make test-programs")
    parser.add_argument("--cases", type=int, default=10000)
    parser.add_argument("--batch", type=int, default=20, help="cases for each start of a context")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="batches that run side by side")
    parser.add_argument("--gpu", action="store_true", help="on a GPU, also presented as several")
    parser.add_argument("--most-ranks", type=int, default=4)
    parser.add_argument("--mpiexec", default="mpiexec")
    parser.add_argument("--timeout", type=float, default=600, help="seconds that count as a hang")
    parser.add_argument("--seconds", type=float, help="start no batch after this long")
    parser.add_argument("--verbose", action="store_true", help="print each batch with its time")
    options = parser.parse_args()
    if min(options.cases, options.batch, options.jobs, options.most_ranks) < 1:
        parser.error("counts start at 1")
    options.build = options.build.resolve()
    return options


def environment_with(settings):
    return {**os.environ, **LAUNCHER_SETTINGS, **{name: str(v) for name, v in settings.items()}}


def device_settings(options, presented):
    settings = {}
    if not options.gpu:
        settings["STARPU_NCUDA"] = 0
    elif presented:
        settings["LD_PRELOAD"] = options.build / "tests/support/.libs/presented_gpus.so"
        settings["COPPICE_PRESENTED_GPUS"] = presented
    return settings


def survey(options):
    command = [options.build / "coppice", "info", "--policies", "--json"]
    environment = environment_with(device_settings(options, 0))
    return json.loads(subprocess.check_output(command, env=environment, timeout=options.timeout))


def dealt(dice, choices):
    """Every choice comes once before any comes again."""
    while True:
        yield from dice.sample(choices, len(choices))


def draw_layout(dice, options):
    """Its name, its ranks, and its settings."""
    ranks = dice.choice([1, dice.randint(1, options.most_ranks)])
    presented = dice.choice([0, 0, 2, 3]) if options.gpu and ranks == 1 else 0
    settings = device_settings(options, presented)
    settings["STARPU_NCPU"] = dice.randint(1, 7 if ranks == 1 else 3)
    settings["COPPICE_PLACE"] = dice.choice(["auto", "any"])
    name = (
        f"{ranks} ranks" if ranks > 1 else f"{presented} presented GPUs" if presented else "1 rank"
    )
    if options.gpu:
        settings["STARPU_NWORKER_PER_CUDA"] = dice.randint(1, 4)
        settings["STARPU_LIMIT_CUDA_MEM"] = dice.choice([1000, 2000])
        if ranks > 1 and dice.random() < 0.5:
            settings["COPPICE_SHARE_GPU"] = 1
    return name, ranks, settings


def draw_batches(options, policy_names):
    dice = random.Random(options.seed)
    suites, policies = dealt(dice, list(DRAWN_TESTS)), dealt(dice, policy_names)
    for done in range(0, options.cases, options.batch):
        suite, cases = next(suites), min(options.batch, options.cases - done)
        group, test = DRAWN_TESTS[suite]
        layout, ranks, settings = draw_layout(dice, options)
        settings["STARPU_SCHED"] = next(policies)
        command = [options.mpiexec, "-n", str(ranks)] if ranks > 1 else []
        command += [str(options.build / "tests" / suite / "suite"), *["--gpu"] * options.gpu]
        command += ["--seed", str(dice.randrange(10**9)), "--draws", str(cases)]
        yield Batch(suite, cases, layout, settings, [*command, "--only", test, group])


def run_batch(batch, timeout):
    """The verdict, and what it printed."""
    with subprocess.Popen(
        batch.command,
        env=environment_with(batch.settings),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            output = process.communicate(timeout=timeout)[0]
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGTERM)  # which a launcher passes on to its ranks
            return "hung", process.communicate()[0]
    if "[  PASSED  ] 1 test" not in output:
        return "failed", output
    if "no task ran on a GPU" in output:
        return "passed on cores alone", output
    return "passed" if process.returncode == 0 else "failed", output


def share_out_cores(jobs):
    """Else every process would bind its workers to the same first cores."""
    cores = sorted(os.sched_getaffinity(0))
    each = max(2, len(cores) // jobs)
    shares = queue.SimpleQueue()
    for job in range(jobs):
        shares.put({cores[(job * each + k) % len(cores)] for k in range(each)})
    return lambda: os.sched_setaffinity(0, shares.get())


def run_all(options, batches):
    start = time.monotonic()

    def run(batch):
        began = time.monotonic()
        if options.seconds is not None and began - start > options.seconds:
            return "not started"
        verdict, output = run_batch(batch, options.timeout)
        if verdict in ("failed", "hung"):
            print(f"{verdict}: {batch}\n{output[-3000:]}", flush=True)
        elif options.verbose:
            print(f"{verdict} in {time.monotonic() - began:.1f} s: {batch}", flush=True)
        return verdict

    with ThreadPoolExecutor(options.jobs, initializer=share_out_cores(options.jobs)) as pool:
        return list(pool.map(run, batches))


def print_cases(title, pairs):
    cases = Counter()
    for key, batch in pairs:
        cases[key] += batch.cases
    print(f"{title}:", ", ".join(f"{key}: {count}" for key, count in sorted(cases.items())))


def main():
    options = parse_options()
    found = survey(options)
    if options.gpu and found["ranks"][0]["gpus"] == 0:
        print("skipped: there is no GPU")
        return SKIPPED
    if not found["build"]["mpi"]:
        options.most_ranks = 1
    batches = list(draw_batches(options, [policy["name"] for policy in found["policies"]]))
    verdicts = run_all(options, batches)

    passed = [batch for verdict, batch in zip(verdicts, batches) if verdict == "passed"]
    print_cases("passed, by suite", ((batch.suite, batch) for batch in passed))
    print_cases("by layout", ((batch.layout, batch) for batch in passed))
    print_cases("by policy", ((batch.settings["STARPU_SCHED"], batch) for batch in passed))
    print_cases("cases", zip(verdicts, batches))
    return 1 if not passed or {"failed", "hung"} & set(verdicts) else 0


if __name__ == "__main__":
    sys.exit(main())
