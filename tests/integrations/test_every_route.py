"""Walks the routes that OpenAPI describes, on a server of its own and on each database, since it changes things."""

import itertools
import random
import re
from urllib.parse import quote

import aiohttp
import pytest

from tests.support.server import Server

ODD_TEXTS = [
    "",
    " ",
    "\0",
    "-1",
    "0",
    "9" * 30,
    "1e999",
    "nan",
    "x" * 3000,
    "'\"%_\\",
    "=1+1",
    "😀",
    "9999-12-31",
    "0001-01-01",
]
ODD_VALUES = [*ODD_TEXTS, None, True, -1, 0, 2**70, 1e300, [], [None], {}, {"": {}}]
# Validation is the same on any database. These get past it, and PostgreSQL is stricter than SQLite about them.
ODD_TO_POSTGRES = ["\0", "9" * 30, "x" * 3000, "0001-01-01", 2**70]
ODD_BODIES = [b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"a":' * 500, b'{"name":"\\ud800"}']


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
async def walk(request, tmp_path_factory):
    on_postgres = request.param == "postgresql"
    env = {"KEFU_DATABASE_URL": request.getfixturevalue("postgres").new_database()} if on_postgres else {}
    async with (
        Server(tmp_path_factory.mktemp("walk") / "data", env=env) as server,
        aiohttp.ClientSession(server.url) as http,
    ):
        yield await Walk().start(server, http, on_postgres)


class Walk:
    async def start(self, server, http, on_postgres):
        self.server, self.http = server, http
        self.odd_values, self.odd_bodies = (ODD_TO_POSTGRES, []) if on_postgres else (ODD_VALUES, ODD_BODIES)
        self.odd_texts = [odd for odd in self.odd_values if isinstance(odd, str)]
        self.admin, self.agent = await server.agent(role="admin"), await server.agent()
        self.supervisor = await server.agent(role="supervisor")
        self.customer = await server.customer()
        await self.customer.ask("请把订单555500001313的钱退给我")
        described = await self.admin.http("GET", "/openapi.json")
        self.schemas = described["components"]["schemas"]
        self.routes = [
            (method.upper(), path, operation)
            for path, operations in described["paths"].items()
            for method, operation in operations.items()
        ]
        self.real_ids = {
            "conversations": self.customer.session_id,
            "tickets": (await self.admin.review_of(self.customer))["ticket_id"],
            "entries": (await self.admin.http("GET", "/entries"))["items"][0]["id"],
            "customers": self.customer.session_id,
            "staff": self.agent.id,
        }
        return self

    async def status(self, method, path, token, part="1", **options):
        address = re.sub(r"{\w+}", lambda _: quote(str(part), safe=""), path)
        async with self.http.request(
            method, address, headers={"Authorization": f"Bearer {token}"}, **options
        ) as response:
            assert response.ok or response.status == 405 or (await response.json())["error"]["message"]
            return response.status

    def plausible(self, schema):
        """The least value that the schema takes, so that an odd field gets past the others' validation."""
        if "$ref" in schema:
            return self.plausible(self.schemas[schema["$ref"].rpartition("/")[2]])
        if options := schema.get("anyOf") or schema.get("oneOf"):
            return self.plausible(options[0])
        if values := schema.get("enum") or [schema[key] for key in ("const", "default") if key in schema]:
            return values[0]
        match schema.get("type"):
            case "object":
                return {name: self.plausible(schema["properties"][name]) for name in schema.get("required", ())}
            case "array":
                return [self.plausible(schema["items"])]
            case "integer" | "number":
                return schema.get("minimum", 1)
            case "boolean":
                return True
        return "2026-01-01" if schema.get("format") == "date" else "plausible"

    def odd_requests(self, path, operation, chance):
        queries = [one for one in operation["parameters"] if one["in"] == "query"]
        usual = {
            "part": self.real_ids.get(path.split("/")[3], "1"),
            "params": {one["name"]: str(self.plausible(one["schema"])) for one in queries if one["required"]},
        }
        content = operation.get("requestBody", {}).get("content", {})
        if content:
            yield from (usual | {"data": body} for body in self.odd_bodies)
        if schema := content.get("application/json", {}).get("schema"):
            usual["json"] = self.plausible(schema)
            for name in self.schemas[schema["$ref"].rpartition("/")[2]]["properties"]:
                some = chance.sample(self.odd_values, min(len(self.odd_values), 8))
                yield from (usual | {"json": usual["json"] | {name: odd}} for odd in some)
        for one, odd in itertools.product(queries, self.odd_texts):
            yield usual | {"params": usual["params"] | {one["name"]: odd}}
        if "{" in path:
            yield from (usual | {"part": odd} for odd in self.odd_texts)
        yield usual


async def test_a_stranger_or_a_customer_gets_401_and_staff_403_on_routes_above_their_role(walk):
    open_to_all = {(method, path) for method, path, operation in walk.routes if operation["x-access"] == "anyone"}
    assert open_to_all == {
        ("POST", "/api/v1/login"),
        ("GET", "/api/v1/widget"),
        ("GET", "/api/v1/files/{link}"),
        ("POST", "/api/v1/widget/unread"),
    }
    assert len(walk.routes) > 80
    for method, path, operation in walk.routes:
        access = operation["x-access"]
        expected = [
            *[("", 401), ("kefu_key_wrong", 401)] * (access != "anyone"),
            *[(walk.customer.token, 401)] * (access not in ("anyone", "participant")),
            *[(walk.agent.token, 403)] * (access in ("admin", "system", "supervisor")),
            *[(walk.supervisor.token, 403)] * (access in ("admin", "system")),
        ]
        for token, status in expected:
            assert await walk.status(method, path, token) == status, (method, path)
        if access == "supervisor":
            assert await walk.status(method, path, walk.supervisor.token) not in (401, 403), (method, path)


async def test_each_role_reaches_exactly_its_routes_of_the_desk(walk):
    """What a route declares is held against this table, so that a slip in the declaration shows too."""
    above_agents = {
        "GET /board": "supervisor",
        "PATCH /board/agents/{id}": "supervisor",
        "GET /desk": "supervisor",
        "PATCH /desk": "admin",
        "DELETE /desk": "admin",
        "DELETE /tickets/{id}": "admin",
    }
    ranks = ["agent", "supervisor", "admin"]
    of_the_desk = re.compile(r"/v1/(ticket|board|desk|alerts|password|reports/staff)|/assist/|}/requests$")
    routes = [(method, path) for method, path, _ in walk.routes if of_the_desk.search(path)]
    assert len(routes) >= 32
    for (method, path), role in itertools.product(routes, ranks):
        least = "admin" if "/alerts" in path else above_agents.get(f"{method} {path.removeprefix('/api/v1')}", "agent")
        status = await walk.status(method, path, getattr(walk, role).token)
        assert (status not in (401, 403)) == (ranks.index(role) >= ranks.index(least)), (method, path, role, status)


async def test_bad_input_never_gets_a_500(walk):
    chance, failed = random.Random(1), []
    # What removes things, or the token, comes last.
    for method, path, operation in sorted(walk.routes, key=lambda route: ("logout" in route[1], route[0] == "DELETE")):
        for options in walk.odd_requests(path, operation, chance):
            status = await walk.status(method, path, walk.admin.token, **options)
            if status >= 500 or (status == 401 and "login" not in path):
                failed.append(f"{method} {path} {options}"[:300])
    assert failed == []
    assert " error " not in walk.server.log.read_text()
