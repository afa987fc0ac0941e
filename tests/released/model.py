"""The real claude and codex on a machine, talking to the stand-in model."""

import contextlib
import json
import shutil
import subprocess

# The pinned config allows this port. It is free, since the network namespace is our own.
PORT = "8642"
QUESTION, ANSWER = "Think of a fruit", "My first thought was tangerine."
FOLLOW_UP, SECOND_ANSWER = "Which was it", "Let me look back."
SCRIPT = f"""\
- when: {QUESTION}
  steps: [say: {ANSWER}]
- when: {FOLLOW_UP}
  steps: [say: {SECOND_ANSWER}]
"""
CODEX_CONFIG = f"""\
model = "stand-in"
model_provider = "stand-in"

[model_providers.stand-in]
name = "stand-in"
base_url = "http://127.0.0.1:{PORT}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
"""


@contextlib.contextmanager
def stand_in_model(machine, server, agents):
    """Gives the file in which the model notes each request."""
    programs = {
        "claude": agents / "claude",
        "codex": agents / "codex",
        "node": shutil.which("node"),
    }
    for name, program in programs.items():
        (machine.bin / name).unlink(missing_ok=True)
        (machine.bin / name).symlink_to(program)
    (machine.home / ".codex").mkdir(exist_ok=True)
    (machine.home / ".codex/config.toml").write_text(CODEX_CONFIG)
    (machine.home / ".claude.json").write_text(json.dumps({"hasCompletedOnboarding": True}))
    machine.environment |= {
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{PORT}",
        "ANTHROPIC_AUTH_TOKEN": "not-a-real-key",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "OPENAI_API_KEY": "not-a-real-key",
    }
    script, journal = machine.root / "model.yaml", machine.root / "model.jsonl"
    script.write_text(SCRIPT)
    python = machine.installation / "python"
    command = [python, server, script, "--port", PORT, "--journal", journal]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as model:
        try:
            assert model.stdout.readline(), "the stand-in model did not start"
            yield journal
        finally:
            model.kill()
