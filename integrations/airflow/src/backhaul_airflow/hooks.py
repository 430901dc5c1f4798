"""Backhaul's HTTP API."""

from functools import cached_property
from typing import Any
from urllib.parse import quote

import httpx
import tenacity
from airflow.exceptions import AirflowException
from airflow.sdk import BaseHook

Run = dict[str, Any]

DEFAULT_CONN_ID = "backhaul_default"
DEFAULT_OUTAGE_TIMEOUT = 600.0

# Under the idle limit of common proxies.
_LONG_POLL = 25
_TIMEOUT = httpx.Timeout(_LONG_POLL + 20, connect=10)
# Airflow follows SIGTERM with SIGKILL after five seconds.
_LAST_WORDS = 2.0


class BackhaulUnavailable(AirflowException):
    """The host gave no answer, or one that may be different next time."""


class BackhaulHook(BaseHook):
    """Calls a Backhaul host. Every call is safe to repeat, and is repeated while the host is away.

    :param backhaul_conn_id: a connection whose host is a URL and whose password is a token
    :param outage_timeout: how many seconds the host may be away before a call fails
    """

    conn_name_attr = "backhaul_conn_id"
    default_conn_name = DEFAULT_CONN_ID
    conn_type = "backhaul"
    hook_name = "Backhaul"

    def __init__(
        self,
        backhaul_conn_id: str = DEFAULT_CONN_ID,
        outage_timeout: float = DEFAULT_OUTAGE_TIMEOUT,
    ) -> None:
        super().__init__()
        self.backhaul_conn_id = backhaul_conn_id
        self.outage_timeout = outage_timeout

    @classmethod
    def get_ui_field_behaviour(cls) -> dict[str, Any]:
        return {
            "hidden_fields": ["login", "port", "schema"],
            "relabeling": {"host": "URL", "password": "Token"},
            "placeholders": {"host": "https://backhaul.example.com"},
        }

    def trigger(self, connection: str, *, key: str, full: bool = False, by: str = "") -> Run:
        """Queues a run. The same key gives the same run."""
        request = self._request(
            "POST",
            f"connections/{_segment(connection)}/runs",
            key=key,
            params={"for": by} if by else None,
            json={"full": full},
        )
        return self._send(request, self.outage_timeout)

    def withdraw(self, connection: str, *, key: str) -> Run:
        """Takes a trigger back, which cancels its run unless another trigger shares it."""
        request = self._request("POST", f"connections/{_segment(connection)}/withdraw", key=key)
        return self._send(request, _LAST_WORDS, httpx.Timeout(_LAST_WORDS))

    def get_run(self, run_id: str) -> Run:
        return self._send(self._request("GET", f"runs/{_segment(run_id)}"), self.outage_timeout)

    def wait(self, run_id: str) -> Run:
        """Returns the run once it has ended."""
        while True:
            run = self._send(self._poll(run_id), self.outage_timeout)
            if run["finished_at"]:
                return run

    async def await_end(self, run_id: str) -> Run:
        """As `wait`, for an event loop. Call `get_conn` off the loop first."""
        async with httpx.AsyncClient(timeout=_TIMEOUT) as client:
            while True:
                async for attempt in tenacity.AsyncRetrying(**self._retries(self.outage_timeout)):
                    with attempt:
                        run = _read(await client.send(self._poll(run_id)))
                if run["finished_at"]:
                    return run

    def page(self, run_id: str) -> str:
        """The address of a run in the web UI."""
        return f"{self._settings['ui_url']}/runs/{_segment(run_id)}"

    def get_conn(self) -> str:
        """Reads the Airflow connection, once, and returns the host's URL."""
        return self._settings["url"]

    @cached_property
    def _settings(self) -> dict[str, str]:
        conn = self.get_connection(self.backhaul_conn_id)
        url = httpx.URL((conn.host or "").strip())
        token = (conn.password or "").strip()
        if url.scheme not in ("http", "https") or not (token and token.isprintable()):
            raise AirflowException(
                f"The Airflow connection '{self.backhaul_conn_id}' needs a URL such as "
                "https://backhaul.example.com as its host, and a token as its password."
            )
        base = str(url.copy_with(port=conn.port or url.port)).rstrip("/")
        ui_url = conn.extra_dejson.get("ui_url", base).strip().rstrip("/")
        return {"url": base, "ui_url": ui_url, "token": token}

    def _poll(self, run_id: str) -> httpx.Request:
        return self._request("GET", f"runs/{_segment(run_id)}", params={"wait": _LONG_POLL})

    def _request(self, method: str, path: str, key: str = "", **parts: Any) -> httpx.Request:
        headers = {"Authorization": f"Bearer {self._settings['token']}"}
        if key:
            headers["Idempotency-Key"] = key
        return httpx.Request(method, f"{self.get_conn()}/api/v1/{path}", headers=headers, **parts)

    def _send(
        self, request: httpx.Request, patience: float, timeout: httpx.Timeout = _TIMEOUT
    ) -> Run:
        with httpx.Client(timeout=timeout) as client:
            retrying = tenacity.Retrying(**self._retries(patience))
            return retrying(lambda: _read(client.send(request)))

    def _retries(self, patience: float) -> dict[str, Any]:
        def describe(state: tenacity.RetryCallState) -> str:
            cause = state.outcome.exception() if state.outcome else None
            return f"Backhaul at {self.get_conn()} is unavailable: {cause!r}"

        def give_up(state: tenacity.RetryCallState) -> None:
            raise BackhaulUnavailable(f"{describe(state)}. Gave up after {patience:g} s.")

        return {
            "retry": tenacity.retry_if_exception_type((httpx.TransportError, BackhaulUnavailable)),
            "wait": tenacity.wait_random_exponential(multiplier=0.25, max=min(5, patience)),
            "stop": tenacity.stop_after_delay(patience),
            "before_sleep": lambda state: self.log.warning("%s. Trying again.", describe(state)),
            "retry_error_callback": give_up,
        }


def _segment(name: str) -> str:
    return quote(str(name).strip(), safe="")


def _read(response: httpx.Response) -> Run:
    kind = response.headers.get("Content-Type", "")
    if response.is_success and kind.startswith("application/json"):
        run: Run = response.json()
        return run
    detail = (
        response.json().get("detail")
        if kind.startswith("application/problem+json")
        else "This is not an answer of Backhaul's API. Check the URL, and any proxy."
    )
    passing = response.is_server_error or response.status_code in (408, 429)
    error = BackhaulUnavailable if passing else AirflowException
    raise error(f"{response.request.url} answered {response.status_code}. {detail}")
