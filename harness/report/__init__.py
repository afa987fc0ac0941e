"""How a run went: failures and the scoreboard on the terminal, and the files in reports/."""
