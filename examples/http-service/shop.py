#!/usr/bin/env python3
"""The program under test: it keeps prices in euros, and asks another service for exchange rates."""

import json
import os
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from urllib.parse import parse_qs, quote, urlsplit
from urllib.request import Request, urlopen

ATTEMPTS = 2
items = {}


def rate_of(currency):
    """None if the other service does not say."""
    url = f"{os.environ['RATES_URL']}/rates/{quote(currency)}"
    request = Request(url, headers={"Authorization": f"Bearer {os.environ['RATES_TOKEN']}"})
    for _ in range(ATTEMPTS):
        try:
            with urlopen(request, timeout=5) as response:
                return json.load(response)["rate"]
        except OSError as error:
            print(f"no rate for {currency}: {error}", flush=True)
    return None


class Shop(BaseHTTPRequestHandler):
    def do_POST(self):
        try:
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            item = {"id": os.urandom(4).hex(), "name": sent["name"], "price": sent["price"]}
        except (ValueError, KeyError, TypeError):
            return self.answer(400, {"error": "send a name and a price, as JSON"})
        items[f"/items/{item['id']}"] = item
        return self.answer(201, item, Location=f"/items/{item['id']}")

    def do_GET(self):
        url = urlsplit(self.path)
        if url.path not in items:
            return self.answer(404, {"error": "no such item"})
        item, [currency] = items[url.path], parse_qs(url.query).get("currency", ["EUR"])
        rate = 1 if currency == "EUR" else rate_of(currency)
        if rate is None:
            return self.answer(502, {"error": f"no rate for {currency}"})
        return self.answer(200, {**item, "price": item["price"] * rate})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


if __name__ == "__main__":
    TCPServer(("127.0.0.1", int(os.environ["PORT"])), Shop).serve_forever()
