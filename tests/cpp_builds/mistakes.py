#!/usr/bin/env python3
"""Usage: mistakes.py COMPILER

Compiles each case of mistakes.cpp alone. It must give exactly one error: a static_assert that has the case's advice.
Between them, the cases must reach every static_assert of the C++ headers.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include"
CASE = re.compile(r"^#(?:el)?if defined\((\w+)\) +// (.+)$", re.MULTILINE)
# Newer GCCs indent the errors that only explain another.
ERROR = re.compile(r"^\S.*\berror: .*$", re.MULTILINE)
# The first piece of a message. A condition has no quotes, and that of `static_assert(true, "")` no message.
ADVICE = re.compile(r'static_assert\([^"]*"([^"\\]+)')


def compile_with(command, *arguments):
    done = subprocess.run([*command, *arguments], stderr=subprocess.PIPE, text=True, env={**os.environ, "LC_ALL": "C"})
    return done.stderr


def is_the_one_error(said, advice):
    errors = ERROR.findall(said)
    return len(errors) == 1 and re.search("static.assert", errors[0]) and advice in errors[0]


def main(compiler, folder):
    source, prelude = HERE / "mistakes.cpp", Path(folder) / "prelude.hpp"
    command = [compiler, "-std=c++17", f"-I{INCLUDE}"]
    prelude.write_text(f'#include "{HERE}/types.hpp"\n#include <map>\n#include <memory>\n')
    subprocess.run([*command, "-c", "-x", "c++-header", prelude, "-o", f"{prelude}.gch"], check=True)
    command += ["-fsyntax-only", "-include", prelude, source]
    subprocess.run(command, check=True)

    cases = CASE.findall(source.read_text())
    failures, errors = 0, ""
    for name, advice in cases:
        said = compile_with(command, f"-D{name}")
        errors += "\n".join(ERROR.findall(said))
        if not is_the_one_error(said, advice):
            print(f'FAILED: {name} should give one error, with "{advice}", and gives:\n{said}')
            failures += 1
    for header in sorted(INCLUDE.rglob("*.hpp")):
        for advice in ADVICE.findall(header.read_text()):
            if advice not in errors:
                print(f'FAILED: no case reaches "{advice}" in {header.name}')
                failures += 1
    print(f"{len(cases)} mistakes, {failures} failures")
    return failures != 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(sys.argv[1], scratch))
