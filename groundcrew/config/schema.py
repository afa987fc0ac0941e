"""The JSON Schema of the config, for editors. `python -m groundcrew.config.schema` prints it."""

import msgspec

from groundcrew.config.model import Settings


def render() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    encoded = msgspec.json.encode(schema | msgspec.json.schema(Settings))
    return msgspec.json.format(encoded).decode() + "\n"


if __name__ == "__main__":
    print(render(), end="")
