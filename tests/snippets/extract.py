"""Usage: extract.py PAGE FOLDER

Turns the C and C++ snippets of one Markdown page into source files in FOLDER: program_<n> for each whole program,
and `fragments` for all the others together. docs/contributing.md gives the rules that writers rely on.
"""

import re
import sys
from pathlib import Path

SNIPPET = re.compile(
    r"^(?P<indent> *)(?:```(?P<shown>c|cpp)\n(?P<code>.*?)^ *```$|<!-- (?P<hidden>c|cpp)\s(?P<context>.*?)-->)",
    re.MULTILINE | re.DOTALL,
)
PROGRAM = re.compile(r"^int main\(", re.MULTILINE)
FILE_SCOPE = re.compile(
    r"#|(static|typedef|extern|namespace|template|using)\b|WEFT_(DECLARE|STRUCT|REFLECT|FORMERLY|NAME)"
    r"|(struct|enum|union|class)[\w :]* \{"
    r"|(?!else\b)\w[\w ]*[ *]+\w+\([^=]*(\{|,$)"
)
DECLARED = re.compile(r"(?:WEFT_(?:DECLARE\w*|STRUCT)\(|^struct )(\w+)", re.MULTILINE)
NOT_CODE = re.compile(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|//[^\n]*|/\*.*?\*/', re.DOTALL)
GIVEN = {"c": "given.h", "cpp": "given.hpp"}


def snippets(page):
    """Yields each snippet's language, first line number and code."""
    for match in SNIPPET.finditer(page):
        part = "code" if match["shown"] else "context"
        code = re.sub(f"(?m)^{match['indent']}", "", match[part])
        yield match["shown"] or match["hidden"], page.count("\n", 0, match.start(part)) + 1, code


def items(code):
    """Cuts code into its outermost declarations and statements. Yields each one's line offset, place and text."""
    lines = code.splitlines(keepends=True)
    bare = NOT_CODE.sub(lambda match: "\n" * match[0].count("\n"), code + "\n").splitlines()
    start = 0
    for end in range(1, len(lines) + 1):
        item = "\n".join(bare[start:end]).strip()
        balanced = sum(map(item.count, "({")) == sum(map(item.count, ")}"))
        finished = item.endswith((";", "}")) or (item.startswith("#") and not item.endswith("\\"))
        if (balanced and finished) or end == len(lines):
            yield start, bool(FILE_SCOPE.match(item.split("\n")[0])), "".join(lines[start:end])
            start = end


def given_besides(language, declarations):
    """What a language is given, without the paragraphs whose types the page declares itself."""
    own = set(DECLARED.findall(declarations))
    paragraphs = (Path(__file__).parent / GIVEN[language]).read_text().split("\n\n")
    return "\n\n".join(text for text in paragraphs if own.isdisjoint(DECLARED.findall(text)))


def join_fragments(path, language, fragments):
    """One source file in which each fragment's statements open a block inside those of the one before."""
    declarations = statements = ""
    for line, code in fragments:
        statements += "{\n"
        for offset, file_scope, text in items(code):
            located = f'#line {line + offset} "{path}"\n{text}\n'
            if file_scope:
                declarations += located
            else:
                statements += located
    # In C++ a `return` is a lambda's.
    gives_result = language == "c" and re.search(r"\breturn [^;]", statements)
    result, ending = ("int", "return 0;") if gives_result else ("void", "")
    closing = "}" * len(fragments)
    given = given_besides(language, declarations)
    return f"{given}\n{declarations}{result} page(void) {{\n{statements}{closing}{ending}}}\n"


def sources(path):
    """Yields the name and text of each source file that a page makes."""
    fragments = {}
    programs = 0
    for language, line, code in snippets(path.read_text(encoding="utf-8")):
        if PROGRAM.search(code):
            programs += 1
            yield f"program_{programs}.{language}", f'#line {line} "{path}"\n{code}'
        else:
            fragments.setdefault(language, []).append((line, code))
    for language, of_language in fragments.items():
        yield f"fragments.{language}", join_fragments(path, language, of_language)


def main(page, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in sources(page):
        source = folder / name
        # Leaving an unchanged file alone spares a rebuild.
        if not source.exists() or source.read_text(encoding="utf-8") != text:
            source.write_text(text, encoding="utf-8")
        print(source, end=";")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
