import hashlib
import json
import os

import pytest

from groundcrew.agents.transcripts import counting, reading
from groundcrew.agents.transcripts.model import Tokens, Usage
from groundcrew.foundation import clock

WORKSPACE = "/work/t-1"


def at(second):
    return f"2020-01-01T00:00:{second:02}.000Z"


def reply(second, name, output=10, cwd=f"{WORKSPACE}/alpha"):
    usage = {"input_tokens": 100, "output_tokens": output, "cache_read_input_tokens": 5}
    message = {"id": name, "usage": usage, "content": [{"type": "text", "text": name}]}
    return {"type": "assistant", "timestamp": at(second), "cwd": cwd, "message": message}


def stated(replies, cost):
    usage = {"inputTokens": 100, "outputTokens": 10, "cacheReadInputTokens": 5}
    models = {"some-model": {kind: number * replies for kind, number in usage.items()}}
    return {"type": "cost-state", "totalCostUSD": cost, "modelUsage": models}


def of(replies, cost=None):
    return Usage(Tokens(100 * replies, 10 * replies, 5 * replies, 0), cost)


def append(file, *lines):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("a") as opened:
        opened.writelines(it if isinstance(it, str) else json.dumps(it) + "\n" for it in lines)


def usage(root, name="claude"):
    return counting.usage_in(reading.find(name, [root], WORKSPACE, clock.epoch(at(1))))


def test_a_reply_counts_once_and_a_subagents_counts_too(tmp_path):
    append(tmp_path / "s.jsonl", reply(1, "a", output=1), reply(1, "a"))
    append(tmp_path / "s/subagents/agent-1.jsonl", reply(2, "b"))
    assert usage(tmp_path) == of(2)


def test_the_clis_own_total_adds_its_side_requests_and_the_cost(tmp_path):
    append(tmp_path / "s.jsonl", reply(1, "a"), stated(3, 0.5), stated(3, 0.5))
    append(tmp_path / "s/subagents/agent-1.jsonl", reply(2, "b"))
    assert usage(tmp_path) == of(3, 0.5)
    append(tmp_path / "s.jsonl", reply(5, "c"))
    assert usage(tmp_path) == of(4)
    append(tmp_path / "s.jsonl", stated(4, 0.75))
    append(tmp_path / "fresh.jsonl", reply(9, "d"), stated(1, 0.25))
    assert usage(tmp_path) == of(5, 1.0)


def test_a_launch_that_was_killed_keeps_its_tokens_and_has_no_cost(tmp_path):
    append(tmp_path / "s.jsonl", reply(1, "a"), reply(2, "b"), reply(9, "c"), stated(1, 0.25))
    assert usage(tmp_path) == of(3)


def test_other_tasks_and_earlier_runs_are_left_out(tmp_path):
    append(tmp_path / "earlier.jsonl", reply(0, "a"), reply(5, "b"))
    append(tmp_path / "other.jsonl", reply(2, "c", cwd=f"{WORKSPACE}0"))
    assert usage(tmp_path) is None


def test_half_a_line_is_read_once_it_is_whole(tmp_path):
    line = json.dumps(reply(2, "b")) + "\n"
    append(tmp_path / "s.jsonl", reply(1, "a"), line[:40])
    assert usage(tmp_path) == of(1)
    append(tmp_path / "s.jsonl", line[40:])
    assert usage(tmp_path) == of(2)


@pytest.mark.parametrize("line", ["\0\n", "[]\n", "[" * 9999 + "\n", reply(2, "b", output=-500)])
def test_a_line_that_makes_no_sense_is_passed_over(tmp_path, line):
    append(tmp_path / "s.jsonl", reply(1, "a"), line, reply(3, "c"))
    assert usage(tmp_path) == of(2)


def test_no_link_or_pipe_is_read(tmp_path):
    append(tmp_path / "private/s.jsonl", reply(1, "a"))
    (root := tmp_path / "root").mkdir()
    (root / "link.jsonl").symlink_to(tmp_path / "private/s.jsonl")
    (root / "folder").symlink_to(tmp_path / "private")
    os.mkfifo(root / "pipe.jsonl")
    assert usage(root) is None


def test_codex_counts_cached_tokens_once_and_a_forks_copy_not_at_all(tmp_path):
    def used(name):
        counts = {"input_tokens": 105, "cached_input_tokens": 5, "output_tokens": 10}
        payload = {"response_id": name, "usage": counts}
        return {"timestamp": at(2), "type": "token_usage_record", "payload": payload}

    meta = {"timestamp": at(1), "type": "session_meta", "payload": {"cwd": WORKSPACE}}
    append(tmp_path / "one.jsonl", meta, used("a"))
    append(tmp_path / "fork.jsonl", meta, used("a"), used("b"))
    assert usage(tmp_path, "codex") == of(2)


def test_half_a_character_costs_neither_the_tokens_nor_the_text(tmp_path):
    line = reply(1, "a")
    line["message"]["content"] = "whole \U0001f600, cut \ud83d, spelt \\ud83d"
    append(tmp_path / "s.jsonl", line)
    assert usage(tmp_path) == of(1)
    (entry,) = reading.entries(*reading.find("claude", [tmp_path], WORKSPACE, 0))
    assert entry.text == "whole \U0001f600, cut \ufffd, spelt \\ud83d"


def test_a_chat_of_gemini_is_known_by_its_folder_even_once_that_has_gone(tmp_path):
    folder = hashlib.sha256(f"{WORKSPACE}/alpha".encode()).hexdigest()
    used = {"input": 105, "cached": 5, "output": 7, "thoughts": 3}
    message = {"id": "a", "timestamp": at(2), "type": "gemini", "tokens": used}
    append(tmp_path / "s.jsonl", {"projectHash": folder, "startTime": at(1)}, message, message)
    assert counting.usage_in(reading.find("gemini", [tmp_path], WORKSPACE, 0, ["alpha"])) == of(1)
    assert reading.find("gemini", [tmp_path], WORKSPACE, 0, ["beta"]) == []


def test_a_file_that_is_one_great_hole_is_not_read(tmp_path):
    append(tmp_path / "s.jsonl", reply(1, "a"))
    os.truncate(tmp_path / "s.jsonl", 1 << 27)
    assert usage(tmp_path) is None
