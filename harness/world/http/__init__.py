"""HTTP on loopback: servers that stand in for real ones, and requests to the program under test."""
