"""ssh's ProxyCommand: `tunnel.py HOST PORT` joins stdin and stdout to that port, by the proxy."""

import os
import socket
import sys
import threading
from contextlib import suppress


def send_input(proxy: socket.socket) -> None:
    with suppress(OSError):
        while chunk := os.read(0, 1 << 16):
            proxy.sendall(chunk)
        proxy.shutdown(socket.SHUT_WR)


def main(host: str, port: str) -> None:
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    proxy = socket.create_connection(("127.0.0.1", int(os.environ["ALL_PROXY"].split(":")[-1])))
    proxy.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    proxy.sendall(f"CONNECT {target} HTTP/1.1\r\n\r\n".encode())
    reader = proxy.makefile("rb")
    status = reader.readline()
    while reader.readline().strip():
        pass
    if b" 200 " not in status:
        sys.exit(reader.read().decode(errors="replace").strip())
    threading.Thread(target=send_input, args=(proxy,), daemon=True).start()
    with suppress(OSError), open(1, "wb", closefd=False) as output:
        while chunk := reader.read1(1 << 16):
            output.write(chunk)
            output.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
