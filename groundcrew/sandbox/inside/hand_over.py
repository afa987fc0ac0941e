"""`hand_over.py SOCKET` gives its stdin and stdout to whoever holds the other end of the socket."""

import socket
import sys

if __name__ == "__main__":
    socket.send_fds(socket.socket(fileno=int(sys.argv[1])), [b"."], [0, 1])
