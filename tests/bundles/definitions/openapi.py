"""GitHub's description of its REST API."""

import re

from jsonschema import Draft4Validator


class Description:
    def __init__(self, document):
        self.document = document

    def resolved(self, node):
        while "$ref" in node:
            _, _, group, name = node["$ref"].split("/")
            node = self.document["components"][group][name]
        return node

    def check(self, value, schema):
        Draft4Validator({**schema, "components": self.document["components"]}).validate(value)

    def check_request(self, request, status):
        template, operation = next(
            (template, methods[request.method.lower()])
            for template, methods in self.document["paths"].items()
            if re.fullmatch(re.sub(r"\{[^}]+\}", "[^/]+", template), request.path)
        )
        assert not operation.get("deprecated")
        assert str(status) in operation["responses"]
        parameters = {p["name"]: p for p in map(self.resolved, operation.get("parameters", []))}
        for name, text in request.query.items():
            assert parameters[name]["in"] == "query"
            self.check(int(text) if text.isdecimal() else text, parameters[name]["schema"])
        if request.body is not None:
            self.check(
                request.body, operation["requestBody"]["content"]["application/json"]["schema"]
            )
        return f"{request.method} {template.removeprefix('/repos/{owner}/{repo}/issues')}"
