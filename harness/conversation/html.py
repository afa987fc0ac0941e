"""A result as the HTML report shows it: pass rates, then each run's transcript."""

import functools
import json
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

_HERE = Path(__file__).parent


def transcripts(conversation: dict[str, Any]) -> Markup:
    return Markup(_template().render(conversation=conversation))


def stylesheet() -> Markup:
    return Markup((_HERE / "transcripts.css").read_text("utf-8"))


@functools.cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE), autoescape=True)
    environment.filters["readable_json"] = lambda value, indent=2: json.dumps(
        value, indent=indent, ensure_ascii=False
    )
    return environment.get_template("transcripts.html")
