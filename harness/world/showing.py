"""A text as a failure shows it."""

MOST_SHOWN = 20_000


def excerpt(text: str) -> str:
    """Short, and with any bytes that are not UTF-8 spelt out."""
    if len(text) > MOST_SHOWN:
        half, left_out = MOST_SHOWN // 2, len(text) - MOST_SHOWN
        text = f"{text[:half]}\n... {left_out} characters left out ...\n{text[-half:]}"
    return text.encode(errors="backslashreplace").decode()
