"""A mock of GitHub's comments on pull request 7 of studio/sky, written from its REST reference."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from rig.farms.proxy import Reply, Request, Server

TOKEN = "ghs_0123456789secret"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
LONGEST_COMMENT = 65536
FORBIDDEN = 403, {"message": "Resource not accessible by integration"}


class GitHub(Server):
    def __init__(self) -> None:
        super().__init__(self.serve)
        self.user, self.may_write = BOT, True
        self.comments: list[dict] = []
        self.requests: list[Request] = []

    def add(self, body: str, user: dict) -> dict:
        self.comments.append({"id": 3_000_000_000 + len(self.comments), "body": body, "user": user})
        return self.comments[-1]

    def serve(self, request: Request) -> Reply:
        self.requests.append(request)
        status, content = self.route(request)
        return Reply(status, json.dumps(content).encode())

    def route(self, request: Request) -> tuple[int, object]:
        name = request.name.replace("/repos/studio/sky/issues", "")
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        if name == "GET /user":
            return FORBIDDEN if self.user == BOT else (200, self.user)
        if name == "GET /7/comments":
            query = {k: int(v[0]) for k, v in parse_qs(urlsplit(request.path).query).items()}
            size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
            return 200, self.comments[size * (page - 1) : size * page]
        if not re.fullmatch(r"POST /7/comments|PATCH /comments/\d+", name):
            return 404, {"message": "Not Found"}
        if not self.may_write:
            return FORBIDDEN
        body = json.loads(request.body)["body"]
        if len(body) > LONGEST_COMMENT:
            return 422, {"message": "Validation Failed"}
        if request.method == "POST":
            return 201, self.add(body, self.user)
        (comment,) = [one for one in self.comments if name.endswith(f"/{one['id']}")]
        comment["body"] = body
        return 200, comment
