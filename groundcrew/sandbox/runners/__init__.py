"""The programs that enforce a policy: bubblewrap on Linux, Seatbelt on macOS."""
