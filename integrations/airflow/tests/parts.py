"""The real things that the tests run between: the packaged host, Airflow, and a service."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx

PROVIDER = Path(__file__).parents[1]
LAUNCHER = next(PROVIDER.parents[1].glob("target/unpacked/backhaul-*/bin/backhaul"))
ADMIN_TOKEN = "an-admin-token-for-tests"
PATIENCE = 120


def until(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.05)
    return result


def sql(statement: str, database: str = "postgres") -> None:
    subprocess.run(["psql", "-qX", "-d", database, "-c", statement], check=True)


def warehouse_url(database: str = "postgres") -> str:
    return "postgres://{PGUSER}:{PGPASSWORD}@127.0.0.1:{PGPORT}/".format(**os.environ) + database


class Process:
    def __init__(self, command: list, environment: dict[str, str], log: Path) -> None:
        self.log = log
        with log.open("w") as out:
            self.process = subprocess.Popen(
                command, env=os.environ | environment, stdout=out, stderr=out
            )

    def output(self) -> str:
        return self.log.read_text()

    def finish(self) -> int:
        return self.process.wait(PATIENCE)

    def kill(self) -> None:
        self.process.kill()
        self.finish()


class Loopback(ThreadingHTTPServer):
    """Answers with the status and JSON that a function gives, or hangs up if it gives none."""

    def __init__(self, answer: Callable[[BaseHTTPRequestHandler, bytes], tuple | None]) -> None:
        class Handler(BaseHTTPRequestHandler):
            def respond(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if reply := answer(self, body):
                    with suppress(ConnectionError):
                        self.send_response(reply[0])
                        self.send_header("Content-Type", "application/json")
                        self.end_headers()
                        self.wfile.write(json.dumps(reply[1]).encode())

            do_GET = do_POST = do_PUT = do_DELETE = respond

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Service:
    """Takes rows at /NAME/KEY."""

    def __init__(self) -> None:
        self.records: dict[str, set[str]] = defaultdict(set)
        self.refusals: dict[str, int] = defaultdict(int)
        self.gates: dict[str, threading.Event] = {}
        self.reached: set[str] = set()
        self.url = Loopback(self._answer).url

    def stall(self, name: str) -> threading.Event:
        return self.gates.setdefault(name, threading.Event())

    def _answer(self, request: BaseHTTPRequestHandler, _: bytes) -> tuple:
        name, key = request.path.strip("/").split("/")
        self.reached.add(name)
        if name in self.gates:
            self.gates[name].wait()
        if key == "1" and self.refusals[name]:
            self.refusals[name] -= 1
            return 422, {"error": "no such plan"}
        self.records[name].add(key)
        return 200, {}


class Host:
    def __init__(self, folder: Path, service: Service) -> None:
        self.folder = folder
        self.url = "http://127.0.0.1:0"
        self.start()
        self.call("PUT", "sources/warehouse", {"type": "postgres", "url": warehouse_url()})
        self.service = service
        self.token = self.call("POST", "tokens", {"name": "airflow", "role": "runner"})["token"]

    def start(self) -> None:
        self.server = Process(
            [LAUNCHER, "serve", "--home", self.folder / "home", "--port", self.url.split(":")[2]],
            {"BACKHAUL_ADMIN_TOKEN": ADMIN_TOKEN},
            self.folder / "host.log",
        )
        self.url = until(lambda: re.search(r"listening on (\S+)\n", self.server.output()))[1]

    def call(self, method: str, path: str, body: Any = None, key: str = "") -> Any:
        response = httpx.request(
            method,
            f"{self.url}/api/v1/{path}",
            json=body,
            headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}
            | ({"Idempotency-Key": key} if key else {}),
            timeout=PATIENCE,
        )
        assert response.is_success, response.text
        return response.json()

    def define(self, name: str, rows: int = 3, **keys: Any) -> None:
        """A table, a destination and a connection of this name."""
        sql(f"create table {name} as select generate_series(1, {rows}) as id")
        self.call("PUT", f"destinations/{name}", {"type": "http", "base_url": self.service.url})
        path = f"/{name}/{{{{ key }}}}"
        target = {
            "upsert": {"method": "PUT", "path": path},
            "delete": {"method": "DELETE", "path": path},
        }
        model = {"source": "warehouse", "table": name, "primary_key": "id"}
        self.call(
            "PUT", f"connections/{name}", model | {"destination": name, "target": target} | keys
        )

    def trigger(self, name: str, key: str = "") -> str:
        return self.call("POST", f"connections/{name}/runs", key=key)["id"]

    def end(self, run: str) -> str:
        return self.call("GET", f"runs/{run}?wait=120")["status"]

    def runs(self, name: str) -> list[dict[str, Any]]:
        """Oldest first."""
        return self.call("GET", f"connections/{name}/runs")["items"][::-1]


class Airflow:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.processes: list[Process] = []
        self.environment = {
            "AIRFLOW_HOME": str(folder),
            "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
            "AIRFLOW__CORE__DAGS_FOLDER": str(folder / "dags"),
            "PATH": os.pathsep.join([str(LAUNCHER.parent), os.environ["PATH"]]),
        }

    def connect(self, name: str, url: str, token: str) -> None:
        self.environment[f"AIRFLOW_CONN_{name.upper()}"] = json.dumps(
            {"conn_type": "backhaul", "host": url, "password": token}
        )

    def start(self, *arguments: str) -> Process:
        return self.python("-m", "airflow", *arguments)

    def python(self, *arguments: str) -> Process:
        log = self.folder / f"{len(self.processes)}.log"
        self.processes.append(Process([sys.executable, *arguments], self.environment, log))
        return self.processes[-1]

    def query(self, statement: str, *values: str) -> list[tuple]:
        with closing(sqlite3.connect(self.folder / "airflow.db", timeout=60)) as db, db:
            return db.execute(statement, values).fetchall()

    def states(self, dag: str) -> dict[str, str]:
        return dict(self.query("select task_id, state from task_instance where dag_id = ?", dag))

    def xcom(self, dag: str, task: str) -> dict[str, Any]:
        rows = self.query(
            "select key, cast(value as text) from xcom where dag_id = ? and task_id = ?", dag, task
        )
        return {key: json.loads(value) for key, value in rows}
