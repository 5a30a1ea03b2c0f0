#!/usr/bin/env python3
"""Predict a factorisation's time on GPUs with slow links, by replaying its task graph.

Each trace comes from one process that sees N GPUs (real, or presented on one card), so that it has
the real mapping for N owners. It is run with STARPU_CUDA_THREAD_PER_DEV=0 STARPU_CUDA_PIPELINE=0:
one thread then drives all GPUs and waits for each task, which gives its time alone on the card.
docs/performance.md gives the commands, and what the model leaves out.
"""

import argparse
import heapq
import json
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

STREAMS = 4
TASK_OVERHEAD_US = 25.0

# What an H200 reaches when it is full: in cuBLAS's products, in our own kernels, and in copying.
# Tasks that leave some of it unused overlap.
FLOPS_PER_US = {"gemm": 57e6, "syrk": 55e6}
OWN_FLOPS_PER_US = 30e6
BYTES_PER_US = 4.2e6

FACTOR_ENDS_WITH = {"potrf", "factor subtree"}


@dataclass(frozen=True)
class Link:
    """Each owner sends one block at a time, and receives one, at this rate."""

    name: str
    gigabytes_per_second: float
    latency_us: float
    sends_early: bool  # MPI sends a block once it is written; a GPU fetches it for a ready task


# Between slices of one card, on which the model can be checked.
WITHIN_CARD = Link("Slices", 500, 20, sends_early=False)

LINKS = (
    Link("PCIe, 25 GB/s", 25, 20, sends_early=False),
    Link("Nodes, 12.5 GB/s", 12.5, 265, sends_early=True),
)


@dataclass(eq=False)
class Task:
    name: str
    number: int
    owner: int
    priority: int
    alone_us: float
    flops: float
    demand: float  # the part of the card that it fills
    operands: list[tuple[int, int, str]]
    successors: list["Task"] = field(default_factory=list)
    predecessors: int = 0
    remote_inputs: list["Shipment"] = field(default_factory=list)
    shipments: list["Shipment"] = field(default_factory=list)


@dataclass(frozen=True)
class Shipment:
    """One version of a block on its way to another owner."""

    writer: Task
    block: int
    size: int
    target: int


def gpu_tasks_overlap(events: list[dict[str, Any]]) -> bool:
    streams = {
        event["tid"]
        for event in events
        if event["name"] == "thread_name" and event["args"]["name"].startswith("GPU")
    }
    spans = sorted(
        (event["ts"], event["ts"] + event["dur"])
        for event in events
        if event["ph"] == "X" and event["tid"] in streams
    )
    return any(start < end for (_, end), (start, _) in pairwise(spans))


def read_factorisation(path: Path, part_of_card: float) -> list[Task]:
    events = json.loads(path.read_text())["traceEvents"]
    if gpu_tasks_overlap(events):
        raise SystemExit(f"{path}: GPU tasks overlap; see --help for how to trace them alone")
    tasks = []
    for event in events:
        if event["ph"] == "X":
            given = event["args"]
            rate = FLOPS_PER_US.get(event["name"], OWN_FLOPS_PER_US)
            full_us = given["flops"] / rate / part_of_card + given["bytes"] / BYTES_PER_US
            alone_us = event["dur"] + TASK_OVERHEAD_US
            tasks.append(
                Task(
                    name=event["name"],
                    number=given["number"],
                    owner=given["owner"],
                    priority=given["priority"],
                    alone_us=alone_us,
                    flops=given["flops"],
                    demand=min(1.0, full_us / alone_us),
                    operands=[(block, size, mode) for block, size, mode in given["operands"]],
                )
            )
    last = max(task.number for task in tasks if task.name in FACTOR_ENDS_WITH)
    return sorted((task for task in tasks if task.number <= last), key=lambda task: task.number)


def connect(tasks: list[Task]) -> None:
    """StarPU's rule: a task follows its blocks' last writer, and a writer follows the readers."""
    writer: dict[int, Task] = {}
    readers: defaultdict[int, list[Task]] = defaultdict(list)
    for task in tasks:
        before: set[Task] = set()
        for block, size, mode in task.operands:
            source = writer.get(block) if mode else None
            if source is not None:
                before.add(source)
                if "r" in mode and source.owner != task.owner:
                    shipment = Shipment(source, block, size, task.owner)
                    task.remote_inputs.append(shipment)
                    if shipment not in source.shipments:
                        source.shipments.append(shipment)
            if "w" in mode:
                before.update(readers.pop(block, []))
                writer[block] = task
            elif mode:
                readers[block].append(task)
        task.predecessors = len(before)
        for earlier in before:
            earlier.successors.append(task)


class Replay:
    """Each GPU runs its ready tasks by priority on its streams, and slows them alike when full."""

    def __init__(self, tasks: list[Task], link: Link) -> None:
        self.link = link
        self.now = 0.0
        self.waiting = {task: task.predecessors for task in tasks}
        self.arrival: dict[Shipment, float] = {}
        self.sender_free: defaultdict[int, float] = defaultdict(float)
        self.receiver_free: defaultdict[int, float] = defaultdict(float)
        self.fetching: list[tuple[float, int, Task]] = []
        self.ready: defaultdict[int, list[tuple[int, int, Task]]] = defaultdict(list)
        self.running: defaultdict[int, dict[Task, float]] = defaultdict(dict)

    def ship(self, shipment: Shipment) -> float:
        if shipment not in self.arrival:
            source, target = shipment.writer.owner, shipment.target
            busy_us = shipment.size / (self.link.gigabytes_per_second * 1e3)
            self.sender_free[source] = max(self.now, self.sender_free[source]) + busy_us
            self.receiver_free[target] = max(self.now, self.receiver_free[target]) + busy_us
            done = max(self.sender_free[source], self.receiver_free[target])
            self.arrival[shipment] = done + self.link.latency_us
        return self.arrival[shipment]

    def fetch(self, task: Task) -> None:
        arrival = max((self.ship(shipment) for shipment in task.remote_inputs), default=self.now)
        heapq.heappush(self.fetching, (arrival, task.number, task))

    def finish(self, task: Task) -> None:
        if self.link.sends_early:
            for shipment in task.shipments:
                self.ship(shipment)
        for later in sorted(task.successors, key=lambda successor: -successor.priority):
            self.waiting[later] -= 1
            if self.waiting[later] == 0:
                self.fetch(later)

    def start_ready_tasks(self) -> None:
        while self.fetching and self.fetching[0][0] <= self.now:
            task = heapq.heappop(self.fetching)[2]
            heapq.heappush(self.ready[task.owner], (-task.priority, task.number, task))
        for owner, ready in self.ready.items():
            while ready and len(self.running[owner]) < STREAMS:
                task = heapq.heappop(ready)[2]
                self.running[owner][task] = task.alone_us

    def advance(self) -> None:
        speed = {
            owner: 1 / max(1.0, sum(task.demand for task in running))
            for owner, running in self.running.items()
        }
        ends = [
            self.now + left / speed[owner]
            for owner, running in self.running.items()
            for left in running.values()
        ]
        then = min(ends + [arrival for arrival, _, _ in self.fetching[:1]])
        step, self.now = then - self.now, then
        for owner, running in self.running.items():
            for task in list(running):
                running[task] -= step * speed[owner]
                if running[task] < 1e-6:
                    del running[task]
                    self.finish(task)

    def seconds(self) -> float:
        for task, predecessors in self.waiting.items():
            if predecessors == 0:
                self.fetch(task)
        self.start_ready_tasks()
        while self.fetching or any(self.running.values()):
            self.advance()
            self.start_ready_tasks()
        return self.now / 1e6


def describe(tasks: list[Task], links: tuple[Link, ...], one_gpu: float | None) -> str:
    flops: defaultdict[int, float] = defaultdict(float)
    for task in tasks:
        flops[task.owner] += task.flops
    shipments = [shipment for task in tasks for shipment in task.shipments]
    below_cut = sum(
        shipment.size
        for task in tasks
        if task.name == "factor subtree"
        for shipment in task.remote_inputs
    )
    cells = [
        str(len(flops)),
        str(len(tasks)),
        f"{max(flops.values()) * len(flops) / sum(flops.values()):.2f}",
        f"{sum(shipment.size for shipment in shipments) / 1e9:.2f}",
        str(below_cut),
    ]
    for link in links:
        seconds = Replay(tasks, link).seconds()
        cells.append(f"{seconds:.3f} s" + (f" ({one_gpu / seconds:.2f}x)" if one_gpu else ""))
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="+", type=Path, help="the one of a single GPU first")
    parser.add_argument(
        "--slices",
        type=float,
        metavar="PART",
        help="the traces are of slices, each with this part of the card's multiprocessors",
    )
    columns = ["Owners", "Tasks", "Busiest / mean", "GB moved", "Bytes into subtrees"]
    arguments = parser.parse_args()
    links = (WITHIN_CARD,) if arguments.slices else LINKS
    print("| " + " | ".join(columns + [link.name for link in links]) + " |")
    print("|--:" * (len(columns) + len(links)) + "|")
    one_gpu = None
    for path in arguments.traces:
        tasks = read_factorisation(path, arguments.slices or 1.0)
        connect(tasks)
        print(describe(tasks, links, one_gpu))
        if all(task.owner == 0 for task in tasks):
            one_gpu = Replay(tasks, links[0]).seconds()


if __name__ == "__main__":
    main()
