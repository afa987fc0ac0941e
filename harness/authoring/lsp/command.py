"""`crewspec lsp`."""

import argparse


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec lsp",
        description="Serve an editor over standard input and output: lint as you type, "
        "completion, hover and go to definition. Your editor starts it, for .feature files.",
    )
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors add it")
    parser.parse_args(argv)
    from .server import server

    server.start_io()
    return 0
