"""A text as a failure shows it."""

MOST_SHOWN = 20_000


def excerpt(text: str) -> str:
    """Short, and with any bytes that are not UTF-8 spelt out."""
    if len(text) > MOST_SHOWN:
        half, left_out = MOST_SHOWN // 2, len(text) - MOST_SHOWN
        # In the form by which masking knows a secret that was cut in two.
        text = f"{text[:half]} [… {left_out:,} more …] {text[-half:]}"
    return text.encode(errors="backslashreplace").decode()
