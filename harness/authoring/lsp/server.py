"""The language server: lint as you type, completion, hover and go to definition."""

import asyncio
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import ServerTextPosition, ServerTextRange, TextDocument

from ...gherkin.lint.problem import shown
from .analysis import Analysis, Entry, Finding
from .analyst import Analyst, footing
from .completion import opening_at, phrasings, snippet

#: How long typing has to rest before a check, and how often steps on disk are looked at. Not every
#: editor can watch files for a server, and there are few to look at.
REST_SECONDS = 0.1
LOOK_SECONDS = 0.5


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would apply an edit by lines that also end at a form feed.
        whole = types.TextDocumentSyncKind.Full
        super().__init__("crewspec", version("groundcrew"), text_document_sync_kind=whole)
        self.analyst = Analyst()
        self.edited = asyncio.Event()
        self.checking: asyncio.Task[None] | None = None
        #: For each open document: what its latest analysis was made from, and that analysis.
        self.known: dict[str, tuple[object, Analysis]] = {}

    async def analysis_of(self, document: TextDocument) -> Analysis:
        """Up to date. Whenever it has to be made again, the editor gets the new diagnostics."""
        documents = [*self.workspace.text_documents.values(), document]
        texts = {_path(each): _text(each) for each in documents}
        path, uri, edition = _path(document), document.uri, document.version
        basis = edition, texts[path], footing(path.parent, texts)
        if uri in self.known and self.known[uri][0] == basis:
            return self.known[uri][1]
        analysis = await self.analyst.analyse(path, texts)
        if self._is_open(document) and document.version == edition:
            self.known[uri] = basis, analysis
            found = [_diagnostic(finding, document) for finding in analysis.findings]
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found, edition)
            )
        return analysis

    async def keep_checking(self) -> None:
        try:
            while True:
                await self._rest()
                for document in list(self.workspace.text_documents.values()):
                    if self._is_open(document):
                        await self.analysis_of(document)
        finally:
            await self.analyst.stop()

    def _is_open(self, document: TextDocument) -> bool:
        return document in self.workspace.text_documents.values()

    async def _rest(self) -> None:
        try:
            await asyncio.wait_for(self.edited.wait(), LOOK_SECONDS)
        except TimeoutError:
            return
        while self.edited.is_set():
            self.edited.clear()
            await asyncio.sleep(REST_SECONDS)

    async def meanings_at(self, place: types.HoverParams | types.DefinitionParams) -> list[Entry]:
        document = self.workspace.get_text_document(place.text_document.uri)
        return (await self.analysis_of(document)).meanings.get(place.position.line + 1, [])

    def takes_snippets(self) -> bool:
        completion = getattr(self.client_capabilities.text_document, "completion", None)
        return bool(getattr(getattr(completion, "completion_item", None), "snippet_support", False))


server = Server()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def edited(_: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
    server.checking = server.checking or asyncio.create_task(server.keep_checking())
    server.edited.set()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.known.pop(uri, None)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def hover(params: types.HoverParams) -> types.Hover | None:
    entries = await server.meanings_at(params)
    return types.Hover(_explained(*entries)) if entries else None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def definition(params: types.DefinitionParams) -> list[types.Location]:
    return [_location(entry.path, entry.line) for entry in await server.meanings_at(params)]


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" "]))
async def completion(params: types.CompletionParams) -> list[types.CompletionItem]:
    document = server.workspace.get_text_document(params.text_document.uri)
    lines, number = _text(document).split("\n"), params.position.line
    if not (opening := opening_at(lines, number)):
        return []
    typed = _range(document, number, opening.column)
    if params.position.character < typed.start.character:
        return []
    typed.end = params.position
    as_snippets = server.takes_snippets()
    return [
        types.CompletionItem(
            label=phrasing,
            kind=types.CompletionItemKind.Function,
            detail=entry.theme,
            documentation=_explained(entry),
            # Those that go with the keyword come first.
            sort_text=f"{entry.kind != opening.kind:d} {phrasing}",
            text_edit=types.TextEdit(typed, snippet(phrasing, entry) if as_snippets else phrasing),
            insert_text_format=types.InsertTextFormat.Snippet if as_snippets else None,
        )
        for entry in (await server.analysis_of(document)).entries
        if opening.kind != "Then" or entry.kind in ("Then", "*")  # lint refuses the others there
        for phrasing in phrasings(entry.offer)
    ]


def _path(document: TextDocument) -> Path:
    """A new file may be meant for a folder that is not there yet."""
    path = Path(document.path).resolve()
    return next(folder for folder in path.parents if folder.is_dir()) / path.name


def _text(document: TextDocument) -> str:
    """As it would be read from disk."""
    return document.source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _range(document: TextDocument, number: int, column: int | None = None) -> types.Range:
    """To the end of the line from this column, or from its first word."""
    lines = _text(document).split("\n")
    number = min(number, len(lines) - 1)
    line = lines[number]
    start = len(line) - len(line.lstrip()) if column is None else column
    span = ServerTextRange(ServerTextPosition(number, start), ServerTextPosition(number, len(line)))
    return document.position_codec.range_to_client_units(lines, span)


def _location(path: str, line: int) -> types.Location:
    start = types.Position(line - 1, 0)
    return types.Location(Path(path).as_uri(), types.Range(start, start))


def _diagnostic(finding: Finding, document: TextDocument) -> types.Diagnostic:
    severities = types.DiagnosticSeverity
    diagnostic = types.Diagnostic(
        range=_range(document, max(finding.line - 1, 0)),
        message=finding.text,
        severity=severities.Warning if finding.is_warning else severities.Error,
        source="crewspec",
    )
    if Path(finding.path) != _path(document):  # in the settings, or in the author's steps
        diagnostic.range = _range(document, 0)
        diagnostic.message = f"{shown(Path(finding.path))}:{finding.line}: {finding.text}"
        place = _location(finding.path, finding.line)
        diagnostic.related_information = [types.DiagnosticRelatedInformation(place, finding.text)]
    return diagnostic


def _explained(*entries: Entry) -> types.MarkupContent:
    blocks = []
    for entry in entries:
        blocks += [f"**{entry.kind.replace('*', 'Step')}** `` {entry.wording} ``", entry.notes]
        if entry.example:
            blocks.append("\n".join(["````gherkin", *entry.example, "````"]))
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(filter(None, blocks)))
