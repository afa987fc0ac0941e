import pytest
from crewspec.settings import BadSettings, Settings, read


@pytest.fixture
def settings_of(tmp_path):
    def settings(text):
        (tmp_path / "crewspec.yaml").write_text(text)
        return read(tmp_path / "crewspec.yaml")

    return settings


@pytest.mark.parametrize("text", ["", "# nothing yet", "agents:\nsecrets:"])
def test_every_key_may_be_left_out(settings_of, text):
    assert settings_of(text) == Settings(agents={}, secrets=[])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("secret: [DSN]", 'unknown key "secret"; did you mean "secrets"'),
        ("secrets: DSN", "Expected `array`, got `str` - at `secrets`"),
        ("secrets: [DSN=hunter2]", "takes names of variables, such as DATABASE_URL$"),
        ("- secrets", "expected keys"),
    ],
)
def test_a_mistake_is_named(settings_of, text, message):
    with pytest.raises(BadSettings, match=message):
        settings_of(text)
