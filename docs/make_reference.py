#!/usr/bin/env python3
"""Makes docs/api.md from the editor annotations in assets/editor and assets/library."""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEAD = """# API reference

<!-- Made by docs/make_reference.py from assets/editor and assets/library; do not edit. -->

[scenes.md](scenes.md) has the units and the rules. `?` marks what may be left out or nil.
"""
KINDS_HEAD = """Each is both `draw.K { ... }` and `group:K { ... }`. Its main field may be the table's first item; unless
that is a table itself, it may also stand alone, as in `draw.text "Hello"`."""
# A type has spaces only within brackets, and after the colon or the commas of a function's results.
TYPE_ENDS_AT = re.compile(r"(?<![:,]) |$")


@dataclass
class Block:
    """Annotation lines, with the line of code that they describe."""

    help: str = ""
    code: str = ""
    tags: list[tuple[str, str]] = field(default_factory=list)

    def all(self, tag: str) -> list[str]:
        return [text for name, text in self.tags if name == tag]

    def class_name(self) -> str:
        return "".join(self.all("class")).partition(":")[0]

    def parents(self) -> list[str]:
        return re.findall(r"\w+", "".join(self.all("class")).partition(":")[2])


def blocks(text: str) -> Iterator[Block]:
    for paragraph in text.split("\n\n"):
        block = Block()
        for line in paragraph.strip().splitlines():
            if tag := re.match(r"---(?:@(\w+)|\|) ?(.*)", line):
                block.tags.append((tag[1] or "|", tag[2]))
            elif line.startswith("---"):
                block.help = f"{block.help} {line[3:]}".strip()
            elif not line.startswith(" ") and not block.code.startswith("function "):
                block.code = line
        yield block


def split_type(text: str) -> tuple[str, str]:
    """The type that a text starts with, and the rest."""
    for end in (match.start() for match in TYPE_ENDS_AT.finditer(text)):
        if sum(map(text[:end].count, "({[<")) == sum(map(text[:end].count, ")}]>")):
            return text[:end], text[end:].strip()
    raise ValueError(f"unbalanced brackets in: {text}")


def field_table(block: Block, mark_optional: bool = True) -> str:
    rows = []
    for text in block.all("field"):
        name, _, rest = text.partition(" ")
        # An item that goes by place is listed, unless it only stands for a named field or is a filter's name.
        if not name.startswith("[") or re.fullmatch(r"\[\d\]", name) and not rest.startswith('"'):
            kind, about = split_type(rest)
            cells = [f"`{name if mark_optional else name.rstrip('?')}`", f"`{kind}`", about]
            rows.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(["| field | type | |", "|---|---|---|", *rows]) if rows else ""


def function_entry(block: Block, name: str) -> str:
    parameters = [text.partition(" ") for text in block.all("param")]
    shown = ", ".join(f"{key}: {split_type(rest)[0]}" for key, _, rest in parameters if key != "self")
    results = "".join(f" → `{text}`" for text in block.all("return") if text != "T")
    return f"- **`{name}`**`({shown})`{results}  \n  {block.help}"


def alias_entry(block: Block) -> str:
    name, _, kind = block.all("alias")[0].partition(" ")
    choices = ", ".join(f"`{word}`" for word in block.all("|")) or f"`{kind}`"
    return f"- **{name}**: {choices}" + (f"  \n  {block.help}" if block.help else "")


def api_parts(api: list[Block]) -> Iterator[str]:
    classes: dict[str, str] = {}
    is_under_class = False
    for block in api:
        if block.code.startswith("-- # "):
            is_under_class = False
            yield f"## {block.code[5:]}"
        elif block.all("alias"):
            yield alias_entry(block)
        elif name := block.class_name():
            variable = re.fullmatch(r"(local )?(\w+) = \{\}", block.code)
            if variable:
                classes[variable[2]] = name if variable[1] else variable[2]
            is_under_class = True
            also = "".join(f" It has all that {parent} has." for parent in block.parents())
            yield f"### {classes[variable[2]] if variable else name}"
            yield (block.help + also).strip()
            yield field_table(block)
        elif function := re.match(r"function (?:(\w+)([.:]))?(\w+)", block.code):
            owner, separator, member = function.groups("")
            if owner not in classes and is_under_class:
                is_under_class = False
                yield f"### {owner or member}"
            yield function_entry(block, classes.get(owner, owner) + separator + member)


def record_parts(block: Block, title: str) -> Iterator[str]:
    main = [found[1] for text in block.all("field") if (found := re.search(r"The same as (`\w+`)", text))]
    shared = ", ".join(f"[{parent}](#{parent.lower()})" for parent in block.parents())
    yield f"### {title}"
    yield block.help + "".join(f" Main field: {name}." for name in main) + (f" Also: {shared}." if shared else "")
    yield field_table(block, mark_optional=False)


def kinds_parts(kinds: list[Block]) -> Iterator[str]:
    records = {block.class_name(): block for block in kinds if block.class_name().endswith("Fields")}
    for heading, owner, shown in [(f"## Kinds\n\n{KINDS_HEAD}", "draw", "draw."), ("## Paints", "paint", "paint.")]:
        yield heading
        for block in kinds:
            if function := re.match(rf"function {owner}\.(\w+)", block.code):
                record = records.pop(re.findall(r"\w+Fields", block.all("param")[0])[0])
                yield from record_parts(record, shown + function[1])
    yield '## Shared fields, filters and cameras\n\nA filter starts with its name: `{ "blur", radius = 4 }`.'
    for name, record in records.items():
        yield from record_parts(record, name)
    yield "## Names"
    yield from (alias_entry(block) for block in kinds if block.all("alias"))


def library_blocks() -> list[Block]:
    files = sorted((ROOT / "assets/library").glob("*/*.lua"))
    return [block for file in files for block in blocks(file.read_text("utf-8"))]


def library_methods(library: list[Block]) -> Iterator[str]:
    yield "## Methods from the library"
    for block in library:
        if method := re.match(r"function (\w+):(\w+)", block.code):
            owner = "Node" if method[1] == "Node" else f"{method[1].capitalize()}Node"
            yield function_entry(block, f"{owner}:{method[2]}")
    for block in library:
        if block.class_name().endswith("Options"):
            yield from [f"### {block.class_name()}", block.help, field_table(block)]


def reference() -> str:
    api, kinds = (list(blocks((ROOT / "assets/editor" / name).read_text("utf-8"))) for name in ["api.lua", "kinds.lua"])
    library = library_blocks()
    parts = [part for part in [*api_parts(api), *kinds_parts(kinds + library), *library_methods(library)] if part]
    titles = [part.splitlines()[0][3:] for part in parts if part.startswith("## ")]
    contents = [f"- [{title}](#{title.lower().replace(',', '').replace(' ', '-')})" for title in titles]
    return "\n\n".join([HEAD.strip(), "\n".join(contents), *parts]) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if docs/api.md is out of date")
    page = ROOT / "docs/api.md"
    if not parser.parse_args().check:
        page.write_text(reference(), "utf-8", newline="\n")
    elif not page.exists() or page.read_text("utf-8") != reference():
        sys.exit("docs/api.md is out of date: run python3 docs/make_reference.py")


if __name__ == "__main__":
    main()
