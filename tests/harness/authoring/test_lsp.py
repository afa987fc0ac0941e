"""`crewspec lsp`, with pytest-lsp as the editor."""

import asyncio
import contextlib
import sys

import pytest
from crewspec.authoring.lsp.completion import Opening, opening_at, phrasings

FEATURE = """\
Feature: Mine
  Scenario: One
    Given the variable "A" is "😀"
    Then the moon is "😀"
"""
STEPS = '''
    from crewspec.steps import then
    print("noise that must not reach the editor")

    @then('the moon is "{phase}"', example='the moon is "full"')
    def moon(phase):
        """Looks up."""
    '''
STEPS_OF_STEPS = """
    @steps
    Feature: The sea
      Scenario: the tide is "<level>"
        Then the moon is "<level>"
    """


@pytest.fixture
def _lsp_client(pytestconfig, monkeypatch):
    folder = pytestconfig.rootpath / "build" / "lsp-client"
    if not (folder / "installed").exists():
        pytest.skip("run `make build/lsp-client/installed` first, as `make test` does")
    monkeypatch.syspath_prepend(folder)


class Editor:
    """With one file open."""

    def __init__(self, client, types, path):
        self.client, self.types, self.uri = client, types, path.as_uri()
        self.version = 0

    def type(self, text):
        types = self.types
        self.version += 1
        if self.version == 1:
            opened = types.TextDocumentItem(self.uri, "gherkin", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
        else:
            document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
            changes = [types.TextDocumentContentChangeWholeDocument(text)]
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(document, changes)
            )

    async def next_diagnostics(self):
        published = self.client.wait_for_notification("textDocument/publishDiagnostics")
        return list((await asyncio.wait_for(published, 40)).diagnostics)

    async def ask(self, what, line, character):
        place = self.types.TextDocumentIdentifier(self.uri), self.types.Position(line, character)
        params = getattr(self.types, f"{what.title()}Params")(*place)
        return await getattr(self.client, f"text_document_{what}_async")(params)


@contextlib.asynccontextmanager
async def editing(path):
    import pytest_lsp
    from lsprotocol import types

    client = pytest_lsp.make_test_lsp_client()
    await client.start_io(sys.executable, "-m", "crewspec.cli", "lsp", cwd=path.parent)
    try:
        capabilities = pytest_lsp.client_capabilities("visual-studio-code")
        await client.initialize_session(types.InitializeParams(capabilities))
        yield Editor(client, types, path)
    finally:
        await client.shutdown_session()
        await client.stop()


@pytest.mark.usefixtures("_lsp_client")
def test_an_editor_gets_lint_completion_hover_and_definitions_as_the_steps_change(author):
    async def session():
        async with editing(author.path / "never saved é.feature") as editor:
            editor.type("\ufeff" + FEATURE.replace("\n", "\r\n"))
            (problem,) = await editor.next_diagnostics()
            assert problem.message.startswith("undefined step: the moon is")
            assert str(problem.range) == "3:4-3:25"  # in UTF-16, where the face counts twice

            steps = author.write("steps/sky.py", STEPS)
            assert await editor.next_diagnostics() == []
            hover = (await editor.ask("hover", 3, 12)).contents.value
            assert "Looks up." in hover
            assert 'Then the moon is "full"' in hover
            (place,) = await editor.ask("definition", 3, 12)
            assert (place.uri, place.range.start.line) == (steps.as_uri(), 3)
            assert await editor.ask("hover", 1, 4) is None

            editor.type(FEATURE + '    And the mo\n    """\n')
            (problem,) = await editor.next_diagnostics()
            assert "is a doc string left open?" in problem.message
            offered = {item.label: item for item in await editor.ask("completion", 4, 14)}
            moon = offered['the moon is "<phase>"']
            assert moon.text_edit.new_text == 'the moon is "${1:phase}"'
            assert str(moon.text_edit.range) == "4:8-4:14"
            assert 'Then the moon is "full"' in moon.documentation.value
            assert 'the variable "<name>" is "<value>"' not in offered
            assert "the error output is empty" in offered
            at_a_given = [item.label for item in await editor.ask("completion", 2, 10)]
            assert 'the variable "<name>" is "<value>"' in at_a_given

            author.write("crewspec.yaml", "packs: [cli]")
            await editor.next_diagnostics()
            assert [label for label in at_a_given if "crew" in label]
            now = [item.label for item in await editor.ask("completion", 2, 10)]
            assert (len(now) > 1, [label for label in now if "crew" in label]) == (True, [])

            editor.type(FEATURE + '    And the tide is "high"\n')
            assert len(await editor.next_diagnostics()) == 1
            made_of_steps = author.write("steps/sea.feature", STEPS_OF_STEPS)
            assert await editor.next_diagnostics() == []
            (place,) = await editor.ask("definition", 4, 12)
            assert (place.uri, place.range.start.line) == (made_of_steps.as_uri(), 2)
            assert 'the tide is "<level>"' in [
                i.label for i in await editor.ask("completion", 4, 8)
            ]

            steps.write_text("import crewspec\n\nnonsense\n")
            (problem,) = await editor.next_diagnostics()
            assert problem.message.startswith("steps/sky.py:3: cannot be imported: NameError")

            steps.write_text("import crewspec\nraise SystemExit\n")
            (problem,) = await editor.next_diagnostics()
            assert "a module of steps exits" in problem.message

    asyncio.run(session())


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("  When a\n  And b", Opening(6, "When")),
        ("Then a\n* ", Opening(2, "Then")),
        ('Given a\n"""\nThen b', None),
        ('Given a\n"""\nThen b\n"""\nBut c', Opening(4, "Given")),
        ("# language: fr\nAlors a\nEt que b", Opening(7, "Then")),
        ("Scenario: When", None),
    ],
)
def test_a_step_is_known_by_its_keyword(text, opening):
    lines = text.split("\n")
    assert opening_at(lines, len(lines) - 1) == opening


def test_each_way_to_say_a_step_is_offered():
    assert phrasings('it (ends|fails)[ with "<words>", ...[ twice]]') == [
        "it ends",
        "it fails",
        'it ends with "<words>"',
        'it fails with "<words>"',
        'it ends with "<words>" twice',
        'it fails with "<words>" twice',
    ]
