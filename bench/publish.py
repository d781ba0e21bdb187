#!/usr/bin/env python3
"""Turns the benchmark's JSON into the figures of the manual.

In performance.md it writes a table of the rows that matter to a user, with their chart in performance.svg, the
C++ API's speed and compile time, and the costs of recording. In choosing.md it writes what each form of a status costs.
Each replaces what is between a pair of the page's lines, such as `<!-- bench -->` and `<!-- /bench -->`.
"""
import argparse
import json
import math
import sys
from collections import namedtuple
from pathlib import Path
from xml.sax.saxutils import escape

CHART_NAME = "performance.svg"
LIBRARIES = {"weft": "Weft", "flecs": "flecs", "entt": "EnTT"}
PEER_COLOURS = {"flecs": "#0072b2", "entt": "#e69f00"}
SPEEDUP_HEADINGS = [f"{LIBRARIES[peer]} ÷ Weft" for peer in PEER_COLOURS]

# `work` labels the row in the chart too, so it has to be short. `detail` is for the table alone.
Line = namedtuple("Line", "row n work detail", defaults=[""])

GROUPS = {
    "A game": [
        Line("frame", 100_000, "A frame of seven systems", "1% respawn, and 5% change their status"),
        Line("system_query", 1, "Run a system whose query has one row", "EnTT: a function with a view"),
        Line("emit", 10_000, "Send an event to one observer"),
        Line("memory", 1_000_000, "Memory, with two 8-byte components"),
    ],
    "Spawning": [
        Line("spawn", 10_000, "Spawn, one at a time"),
        Line("batch_spawn", 10_000, "Spawn a batch", "with `skip_defaults`"),
        Line("despawn", 10_000, "Despawn, in random order"),
        Line("spawn_staged", 100_000, "Spawn and despawn, staged", "EnTT: at once"),
        Line("spawn_5000_archetypes", 100_000, "Spawn into 5,000 archetypes", "from bundles"),
        Line("prefab_spawn", 10_000, "Spawn a prefab: a root and three children", "flecs: `IsA`"),
    ],
    "Loops": [
        Line("iterate", 10_000, "Move every entity"),
        Line("iterate_fragmented", 10_240, "Move them in 1,024 archetypes of 10"),
        Line("iterate_half_enabled", 10_000, "Move the half that are enabled, masked"),
        Line("iterate_half_plain", 10_000, "Move the half that are enabled, not masked"),
        Line("iterate_sparse_rare", 10_000, "Move the 1% that hold a sparse tag", "masked or not, the faster"),
        Line("iterate_sparse_churn", 10_000, "Move them as holders and rows change", "the changes included"),
        Line("buffer_iterate", 100_000, "Sum buffers of up to 16 elements", "EnTT: a vector member"),
    ],
    "Edges and order": [
        Line("query_via", 100_000, "Move the children of tagged parents", "500 of 1,000; flecs: `up`"),
        Line("query_via_churn", 100_000, "Move them as 1% of the parents change", "the changes included"),
        Line("query_via_scattered", 100_000, "Move them, spawned in random order", "along `weft_child_of`"),
        Line("query_sorted", 100_000, "Sort again, with 1% out of place", "by up to 20 places"),
        Line("query_sorted_walk", 100_000, "Sort again, and read in that order"),
    ],
    "One entity, by ID": [
        Line("get", 10_000, "Get a component", "EnTT: `registry.get`"),
        Line("get_lookup", 10_000, "Get it through a lookup", "EnTT: its storage, unchecked"),
        Line("get_5000_archetypes", 100_000, "Get it among 5,000 archetypes", "without a lookup"),
        Line("set", 10_000, "Overwrite a component"),
        Line("add_remove", 10_000, "Add and remove a component"),
        Line("add_remove_sparse", 100_000, "Add and remove a sparse component"),
        Line("toggle", 10_000, "Enable or disable a component", "EnTT: add or remove a tag"),
    ],
    "Trees and rollback": [
        Line("tree_propagate", 100_000, "Compose transforms down a tree"),
        Line("tree_churn", 100_000, "Compose them as 1% of the nodes change", "the changes included"),
        Line("checkpoint_save", 100_000, "Save a checkpoint", "EnTT: a snapshot"),
        Line("checkpoint_restore", 100_000, "Restore it"),
    ],
}

# Rows in C, each of which has a twin named as in `cpp_spawn`.
CPP_LINES = [
    Line("iterate", 10_000, "Move every entity with `each`"),
    Line("iterate_fragmented", 10_240, "Move them in 1,024 archetypes of 10"),
    Line("spawn", 10_000, "Spawn, one at a time"),
    Line("get", 10_000, "Get a component"),
    Line("set", 10_000, "Overwrite a component"),
]

# Each with the row that it is a multiple of, and what to call that one.
RECORDING_LINES = [
    (Line("step_recorded", 100_000, "Record a step, in memory"), "step_hashed", "a world hash"),
    (Line("step_recorded_to_file", 100_000, "Record it to a file too"), "step_hashed", "a world hash"),
    (Line("step_recorded_to_file", 10_000, "The same in a smaller world"), "step_hashed", "a world hash"),
    (Line("seek", 100_000, "Seek as far from a keyframe as can be"), "load_and_steps", "a load and 120 hashed steps"),
    (Line("seek_back", 100_000, "Seek one step back, again and again"), "seek", "that seek"),
]
ARENA_STEPS = 36_000

# A status row is named for its work and its form, as in `flip_tag`.
STATUS_ENTITIES = 100_000
STATUS_FORMS = {"tag": "Tag", "field": "Field", "enableable": "Enableable", "sparse": "Sparse"}
STATUS_LOOPS = {
    "half": "A loop over the 50% that have it",
    "half_churn": "That loop, with 500 changes of holder and 500 respawns before it",
    "few": "A loop over the 1% that have it",
    "churn": "That loop, with 10 changes of holder and 10 respawns before it",
}

WIDTH, MARGIN, LABEL_WIDTH, VALUE_WIDTH, TOP, BAR_HEIGHT, ROW_GAP, HEADING_HEIGHT = 860, 12, 300, 50, 62, 11, 6, 24


class Results:
    """The figures of one run, by row and size."""

    def __init__(self, path):
        self.path = path
        self.by_row = {(result["row"], result["n"]): result for result in json.loads(path.read_text(encoding="utf-8"))}
        for key, title in LIBRARIES.items():
            if not any(result[key] for result in self.by_row.values()):
                raise ValueError(f"{path} has no figure of {title}'s; run `make bench PEERS=<prefix>`")

    def at(self, row, n):
        result = self.by_row.get((row, n))
        if not result or result["weft"] is None:
            raise ValueError(f"{self.path} has no figure of Weft's for {row} at {n}; run `make bench` without ROWS")
        return result


def figure(value):
    """Three significant digits or more, and no exponent."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def speedups(result):
    return {peer: result[peer] / result["weft"] for peer in PEER_COLOURS if result[peer]}


def times(ratio):
    """About two significant digits: no more hold from one run to the next."""
    return f"{ratio:.{0 if ratio >= 9.95 else 1 if ratio >= 0.995 else 2}f}×"


def markdown_table(headings, text_columns, rows):
    """The columns after the first `text_columns` are aligned to the right."""
    rules = ["---"] * text_columns + ["--:"] * (len(headings) - text_columns)
    padded = [row + [""] * (len(headings) - len(row)) for row in [headings, rules, *rows]]
    return "\n".join("| " + " | ".join(row) + " |" for row in padded)


def comparison_row(line, result):
    by_peer = speedups(result)
    return [
        f"{line.work} ({line.detail})" if line.detail else line.work,
        f"`{line.row}`",
        f"{result['unit']}/{result['per']}",
        f"{line.n:,}",
        *(figure(result[key]) if result[key] else "" for key in LIBRARIES),
        *(times(by_peer[peer]) if peer in by_peer else "" for peer in PEER_COLOURS),
    ]


def comparison(results):
    rows = []
    for title, lines in GROUPS.items():
        rows += [[f"**{title}**"], *(comparison_row(line, results.at(line.row, line.n)) for line in lines)]
    table = markdown_table(["Work", "Row", "Unit", "n", *LIBRARIES.values(), *SPEEDUP_HEADINGS], 3, rows)
    return f"![Weft's speed beside that of flecs and EnTT]({CHART_NAME})\n\n{table}"


def cpp_costs(results):
    def cells(line):
        name = f"cpp_{line.row}"
        c, cpp = (results.at(row, line.n)["weft"] for row in (line.row, name))
        return [line.work, f"`{name}`", f"{line.n:,}", figure(c), figure(cpp), f"{cpp / c:.2f}×"]

    return markdown_table(["Work, in ns/entity", "Row", "n", "C", "C++", "C++ ÷ C"], 2, map(cells, CPP_LINES))


def recording_costs(results):
    def cells(line, base_row, base):
        cost, base_cost = (results.at(row, line.n)["weft"] for row in (line.row, base_row))
        return [line.work, f"`{line.row}`", f"{cost / base_cost:.2f} × {base}", f"{line.n:,}", figure(cost / 1000)]

    table = markdown_table(["Work", "Row", "Which is", "n", "µs"], 3, [cells(*entry) for entry in RECORDING_LINES])
    megabytes = results.at("arena_recording", ARENA_STEPS)["weft"] / 1e6
    return f"{table}\n\nTen minutes of the arena make a file of {megabytes:.0f} MB (`arena_recording`)."


def compile_times(path):
    def cells(result):
        if not all(result[key] for key in LIBRARIES):
            raise ValueError(f"{path} lacks a peer's figure; build weft_bench_compile with both peers")
        seconds = (f"{result[key]:.2f} s" for key in LIBRARIES)
        return [f"`{result['flags']}`", *seconds, *map(times, speedups(result).values())]

    rows = map(cells, json.loads(path.read_text(encoding="utf-8")))
    return markdown_table(["Flags", *LIBRARIES.values(), *SPEEDUP_HEADINGS], 1, rows)


def status_costs(results):
    """A loop's figure is for each entity of the world, so it is shown as the time of the whole loop."""
    def cells(work, scale, unit):
        costs = (results.at(f"{work}_{form}", STATUS_ENTITIES)["weft"] * scale for form in STATUS_FORMS)
        return [f"{figure(cost)} {unit}" for cost in costs]

    rows = [["One change", *cells("flip", 1, "ns")]]
    rows += [[title, *cells(work, STATUS_ENTITIES / 1000, "µs")] for work, title in STATUS_LOOPS.items()]
    return markdown_table([f"Among {STATUS_ENTITIES:,} entities", *STATUS_FORMS.values()], 1, rows)


def label(x, y, text, anchor="start", size=12, weight="normal"):
    style = f'text-anchor="{anchor}" font-size="{size}" font-weight="{weight}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'


def box(x, y, width, height, colour):
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def chart_bar(x_of, y, peer, speedup):
    start, end = sorted((x_of(1), x_of(speedup)))
    x, anchor = (end + 4, "start") if speedup >= 1 else (start - 4, "end")
    return [box(start, y, end - start, BAR_HEIGHT - 1, PEER_COLOURS[peer]),
            label(x, y + BAR_HEIGHT - 2, times(speedup), anchor, 10)]


def chart_rows(by_line, x_of):
    """The shapes, and where they end."""
    shapes, y = [], TOP
    for title, lines in GROUPS.items():
        shapes.append(label(MARGIN, y + HEADING_HEIGHT - 8, title, weight="bold"))
        y += HEADING_HEIGHT
        for line in lines:
            shapes.append(label(2 * MARGIN, y + len(by_line[line]) * BAR_HEIGHT / 2 + 4, line.work))
            for peer, speedup in by_line[line].items():
                shapes += chart_bar(x_of, y, peer, speedup)
                y += BAR_HEIGHT
            y += ROW_GAP
    return shapes, y


def chart(results):
    """A bar for each peer of each line, on a logarithmic axis, from where the two are level."""
    by_line = {line: speedups(results.at(line.row, line.n)) for lines in GROUPS.values() for line in lines}
    exponents = [math.log2(speedup) for by_peer in by_line.values() for speedup in by_peer.values()]
    low, high = math.floor(min(exponents + [-1])), math.ceil(max(exponents + [1]))
    left, right = LABEL_WIDTH + VALUE_WIDTH, WIDTH - VALUE_WIDTH

    def x_of(speedup):
        return left + (math.log2(speedup) - low) / (high - low) * (right - left)

    rows, bottom = chart_rows(by_line, x_of)
    height = bottom + MARGIN
    shapes = [box(0, 0, WIDTH, height, "#fff"), label(MARGIN, 26, "The peer's time or memory over Weft's", size=16)]
    for i, (peer, colour) in enumerate(PEER_COLOURS.items()):
        shapes += [box(left + 80 * i + 30, 16, 12, 12, colour), label(left + 80 * i + 47, 26, LIBRARIES[peer])]
    shapes.append(label(WIDTH - MARGIN, 26, "Weft is ahead to the right of 1×", "end"))
    for exponent in range(low, high + 1):
        x = x_of(2 ** exponent)
        shapes.append(box(x - 0.5, TOP, 1, bottom - TOP, "#ddd" if exponent else "#333"))
        shapes.append(label(x, TOP - 6, f"{2 ** exponent}×" if exponent >= 0 else f"1/{2 ** -exponent}", "middle", 11))
    size = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" fill="#222">'
    return "\n".join([head, *shapes, *rows, "</svg>"]) + "\n"


def filled(page, blocks):
    """The page's text, with each block between the markers of its name."""
    text = page.read_text(encoding="utf-8")
    for name, block in blocks.items():
        begin, end = f"<!-- {name} -->", f"<!-- /{name} -->"
        before, _, rest = text.partition(begin)
        _, found, after = rest.partition(end)
        if not found:
            raise ValueError(f"{page} needs the lines {begin} and {end}, where the figures are to go")
        text = f"{before}{begin}\n\n{block}\n\n{end}{after}"
    return text


def publish(figures, compile_figures, docs):
    """Writes nothing unless all three files can be made."""
    results = Results(figures)
    performance, choosing = docs / "performance.md", docs / "choosing.md"
    texts = {
        performance: filled(performance, {
            "bench": comparison(results),
            "bench-cpp": cpp_costs(results),
            "bench-recording": recording_costs(results),
            "bench-compile": compile_times(compile_figures),
        }),
        choosing: filled(choosing, {"bench": status_costs(results)}),
        docs / CHART_NAME: chart(results),
    }
    for path, text in texts.items():
        path.write_text(text, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="?", type=Path, default="build/bench.json", help="default: %(default)s")
    parser.add_argument("docs", nargs="?", type=Path, default="docs", help="the pages' folder; default: %(default)s")
    parser.add_argument("--compile-figures", type=Path, default="build/bench/compile_time.json", metavar="FILE",
                        help="what compile_time.py wrote; default: %(default)s")
    arguments = parser.parse_args()
    try:
        publish(arguments.figures, arguments.compile_figures, arguments.docs)
    except (OSError, ValueError) as error:
        sys.exit(f"publish.py: {error}")


if __name__ == "__main__":
    main()
