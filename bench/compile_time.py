#!/usr/bin/env python3
"""Times the compiling of one small program, as it is written for Weft and for each peer that is given.

The CMake target weft_bench_compile runs this. In the environment, ROUNDS sets how many trials each figure is the best
of. A missed bar is reported; only a program that does not compile, or prints another result, makes the run fail.
"""
import argparse
import json
import math
import os
import resource
import subprocess
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parent
LIBRARIES = {"weft": "Weft", "flecs": "flecs", "entt": "EnTT"}
BUILDS = ["-std=c++17 -O2 -DNDEBUG", "-std=c++17 -O0"]
BAR = 1 / 3
DEFAULT_ROUNDS = 7


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def check_agreement(programs):
    printed = {key: output_of(program) for key, program in programs.items()}
    if not printed["weft"] or len(set(printed.values())) != 1:
        raise ValueError(f"the programs have to print one and the same result, and printed {printed}")


def children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_seconds(compiler, flags, key):
    """Processor time, which other work on the machine disturbs less than it does the clock."""
    command = [*compiler, *flags.split(), "-c", BENCH / key / "program" / "main.cpp", "-o", os.devnull]
    before = children_seconds()
    subprocess.run(command, check=True, env={**os.environ, "CCACHE_DISABLE": "1"})
    return children_seconds() - before


def measure(compiler, flags, keys, rounds):
    """The libraries take turns, and each keeps its best trial."""
    best = dict.fromkeys(keys, math.inf)
    for _ in range(rounds):
        for key in keys:
            best[key] = min(best[key], compile_seconds(compiler, flags, key))
    return {"flags": flags, **{key: best.get(key) for key in LIBRARIES}}


def verdict(result, peer):
    if not result[peer]:
        return f"{peer} not measured"
    ratio = result["weft"] / result[peer]
    return f"{peer} {ratio:.3f} " + (f"(< {BAR:.3f} met)" if ratio < BAR else f"(>= {BAR:.3f} MISSED)")


def print_line(first, cells, rest):
    print(f"{first:<26}", *(f"{cell:>8}" for cell in cells), "", rest, flush=True)


def run(arguments, rounds):
    programs = {key: getattr(arguments, key) for key in LIBRARIES if getattr(arguments, key)}
    check_agreement(programs)
    for key, title in LIBRARIES.items():
        if key not in programs:
            print(f"{title} is missing: give its prefix with PEERS, or to CMake as WEFT_PEERS.")
    version = output_of(arguments.compiler, "--version").partition("\n")[0]
    print(f"Seconds of processor time in {version}, best of {rounds} interleaved trials.\n")
    print_line("Flags", LIBRARIES.values(), "Weft over each (bar)")
    compiler = [arguments.compiler, *(f"-I{folder}" for folder in arguments.include)]
    results = []
    for flags in BUILDS:
        result = measure(compiler, flags, programs, rounds)
        cells = (f"{result[key]:.2f}" if result[key] else "-" for key in LIBRARIES)
        print_line(flags, cells, "  ".join(verdict(result, peer) for peer in LIBRARIES if peer != "weft"))
        results.append(result)
    arguments.figures.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="the JSON file to write")
    parser.add_argument("--compiler", default="c++", help="default: %(default)s")
    parser.add_argument("--include", nargs="+", required=True, metavar="FOLDER", help="where the headers are")
    for key, title in LIBRARIES.items():
        parser.add_argument(f"--{key}", required=key == "weft", metavar="PROGRAM", help=f"{title}'s program, built")
    arguments = parser.parse_args()
    rounds = os.environ.get("ROUNDS") or str(DEFAULT_ROUNDS)
    if not rounds.isdecimal() or int(rounds) < 1:
        parser.error(f"ROUNDS is not a number from 1 up: {rounds}")
    try:
        run(arguments, int(rounds))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"compile_time.py: {error}")


if __name__ == "__main__":
    main()
