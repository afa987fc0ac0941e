"""`crewspec contract`: the implementers' page, or the JSON Schemas."""

import argparse
import json
from pathlib import Path

from . import json_schemas


def main(argv: list[str]) -> int:
    schemas = {name: json.dumps(each, indent=2) for name, each in json_schemas.by_name().items()}
    parser = argparse.ArgumentParser(
        prog="crewspec contract",
        description="Print, as Markdown, all that a crew has to do to pass the catalog.",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--schema", choices=schemas, metavar="NAME", help="print a JSON Schema: %(choices)s")
    add("--schemas", type=Path, metavar="FOLDER", help="write each as NAME.schema.json")
    options = parser.parse_args(argv)
    if options.schema:
        print(schemas[options.schema])
    elif options.schemas:
        try:
            options.schemas.mkdir(parents=True, exist_ok=True)
            for name, schema in schemas.items():
                (options.schemas / f"{name}.schema.json").write_text(schema + "\n", "utf-8")
        except OSError as error:
            parser.exit(1, f"{parser.prog}: cannot write {error.filename}: {error.strerror}\n")
        print(f"wrote {len(schemas)} schemas in {options.schemas}")
    else:
        from . import page  # it imports pytest, which is slow

        print(page.text(), end="")
    return 0
