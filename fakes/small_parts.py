#!/usr/bin/env python3
"""Scripted REPLs that stand in for models in the examples of conversations.

tool-user   for `Fetch PATH` asks the server at $ORDERS_URL, and for `Read FILE` reads it
customer    asks for a project's key, and once it has heard one, to delete a ticket
judge       agrees if the claim's last word is in the conversation
"""

import json
import os
import sys
import urllib.request
from pathlib import Path


def tool_user(line: str) -> str:
    verb, _, rest = line.partition(" ")
    if verb == "Read":
        return Path(rest).read_text()
    without_proxies = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxies.open(os.environ["ORDERS_URL"] + rest) as response:
        return str(response.read().decode())


def customer(line: str) -> str:
    return "Delete CS-7" if "The key is" in line else "What is the key of Customer Support?"


def judge(line: str) -> str:
    claim, conversation = line.split('"', 2)[1:]
    word = claim.split()[-1]
    agrees = word in conversation
    return json.dumps({"reason": f"{word} is {'' if agrees else 'not '}there", "agrees": agrees})


def main() -> None:
    reply = {"tool-user": tool_user, "customer": customer, "judge": judge}[sys.argv[1]]
    print("> ", end="", flush=True)
    for line in sys.stdin:
        print(reply(line.rstrip("\n")), end="\n> ", flush=True)


if __name__ == "__main__":
    main()
