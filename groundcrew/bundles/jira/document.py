"""Atlassian Document Format: descriptions out of it as Markdown, comments into it."""

import time
from typing import Any

from ..kit.comment import Comment, Span

Node = dict[str, Any]

_EMPHASIS = {"code": "`", "strong": "**", "em": "*", "strike": "~~"}


def to_markdown(node: Node) -> str:
    """A node of a kind that is not known here still gives up its text."""
    attributes, children = node.get("attrs") or {}, node.get("content") or []
    match node.get("type"):
        case "text":
            return _marked(node)
        case "hardBreak":
            return "\n"
        case "paragraph":
            return _joined(children, "")
        case "heading":
            return "#" * int(attributes.get("level", 1)) + " " + _joined(children, "")
        case "codeBlock":
            code = _joined(children, "")
            fence = "~~~~" if "```" in code else "```"
            return f"{fence}{attributes.get('language') or ''}\n{code}\n{fence}"
        case "blockquote":
            return "> " + _joined(children, "\n\n").replace("\n", "\n> ")
        case "bulletList" | "decisionList":
            return "\n".join(_item("- ", child) for child in children)
        case "orderedList":
            numbered = enumerate(children, start=int(attributes.get("order", 1)))
            return "\n".join(_item(f"{number}. ", child) for number, child in numbered)
        case "listItem" | "taskList" | "table":
            return _joined(children, "\n")
        case "taskItem":
            box = "[x]" if attributes.get("state") == "DONE" else "[ ]"
            return f"- {box} {_joined(children, '')}"
        case "decisionItem":
            return _joined(children, "")
        case "tableRow":
            cells = (" ".join(to_markdown(cell).splitlines()) for cell in children)
            return f"| {' | '.join(cells)} |"
        case "rule":
            return "---"
        case "date":
            return time.strftime("%Y-%m-%d", time.gmtime(int(attributes["timestamp"]) / 1000))
        case "media" | "mediaInline":
            return f"[attachment: {attributes.get('alt') or attributes.get('url') or 'see issue'}]"
    own = next(
        (attributes[key] for key in ("text", "url", "shortName", "title") if attributes.get(key)),
        "",
    )
    return "\n\n".join(filter(None, [str(own), _joined(children, "\n\n")]))


def _joined(nodes: list[Node], separator: str) -> str:
    return separator.join(filter(None, map(to_markdown, nodes)))


def _item(bullet: str, node: Node) -> str:
    return bullet + to_markdown(node).replace("\n", "\n" + " " * len(bullet))


def _marked(node: Node) -> str:
    text: str = node.get("text", "")
    core = text.strip()
    if not core:
        return text
    marked = core
    for mark in node.get("marks") or []:
        if mark.get("type") == "link":
            address = mark.get("attrs", {}).get("href", core)
            marked = marked if address == core else f"[{marked}]({address})"
        elif sign := _EMPHASIS.get(mark.get("type")):
            marked = f"{sign}{marked}{sign}"
    return text.replace(core, marked, 1)


def from_comment(comment: Comment) -> Node:
    blocks = [_paragraph([_text(comment.headline, {"type": "strong"})])]
    if comment.message:
        blocks.append({"type": "codeBlock", "content": [_text(comment.message)]})
    if comment.items:
        rows = [_paragraph(list(map(_span, item))) for item in comment.items]
        items = [{"type": "listItem", "content": [row]} for row in rows]
        blocks.append({"type": "bulletList", "content": items})
    blocks.append(_paragraph([_span(("code", comment.mark))]))
    return {"type": "doc", "version": 1, "content": blocks}


def _paragraph(content: list[Node]) -> Node:
    return {"type": "paragraph", "content": content}


def _span(span: Span) -> Node:
    style, text = span
    if style == "link":
        return _text(text, {"type": "link", "attrs": {"href": text}})
    return _text(text, {"type": "code"}) if style == "code" else _text(text)


def _text(text: str, mark: Node | None = None) -> Node:
    return {"type": "text", "text": text} | ({"marks": [mark]} if mark else {})
