"""The task that runs a connection."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any
from uuid import uuid4

from airflow.configuration import conf
from airflow.exceptions import AirflowException
from airflow.sdk import BaseOperator, Context

from backhaul_airflow.hooks import DEFAULT_CONN_ID, DEFAULT_OUTAGE_TIMEOUT, BackhaulHook
from backhaul_airflow.links import RunLink
from backhaul_airflow.outcome import announce, conclude, run_of
from backhaul_airflow.triggers import BackhaulTrigger, withdraw


class BackhaulOperator(BaseOperator):
    """Runs a Backhaul connection, fails unless the run passes, and returns the run's id.

    :param connection: the id of the connection in Backhaul
    :param full: whether to send every row again
    :param wait: if false, the task ends once the run is queued
    :param deferrable: whether to wait in the triggerer
    :param outage_timeout: how many seconds the host may be away before the task fails
    """

    template_fields: Sequence[str] = ("connection", "full", "backhaul_conn_id")
    operator_extra_links = (RunLink(),)

    def __init__(
        self,
        *,
        connection: str,
        full: bool | str = False,
        wait: bool = True,
        deferrable: bool = conf.getboolean("operators", "default_deferrable", fallback=False),
        backhaul_conn_id: str = DEFAULT_CONN_ID,
        outage_timeout: float = DEFAULT_OUTAGE_TIMEOUT,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.connection = connection
        self.full = full
        self.wait = wait
        self.deferrable = deferrable
        self.backhaul_conn_id = backhaul_conn_id
        self.outage_timeout = outage_timeout
        self._request: dict[str, str] | None = None

    @cached_property
    def hook(self) -> BackhaulHook:
        return BackhaulHook(self.backhaul_conn_id, self.outage_timeout)

    def execute(self, context: Context) -> str:
        full = str(self.full).strip().lower()
        if full not in ("true", "false"):
            raise AirflowException(f"Expected true or false for 'full', not {self.full!r}.")
        # A signal handler cannot ask Airflow for the connection.
        self.hook.get_conn()
        # One key for each try: a repeated POST finds its run, and a retry gets a new one.
        key = f"airflow:{uuid4()}"
        self._request = {"connection": self.connection, "key": key}
        run = self.hook.trigger(
            self.connection, key=key, full=full == "true", by=f"{self.dag_id}.{self.task_id}"
        )
        announce(context, self.hook, run)
        if not self.wait:
            return str(run["id"])
        if self.deferrable:
            self.defer(
                trigger=BackhaulTrigger(
                    run["id"], self.backhaul_conn_id, self.outage_timeout, self._request
                ),
                method_name="execute_complete",
                timeout=self.execution_timeout,
            )
        return conclude(context, self.hook.wait(run["id"]), AirflowException)

    def execute_complete(self, context: Context, event: dict[str, Any]) -> str:
        return conclude(context, run_of(event), AirflowException)

    def on_kill(self) -> None:
        if self._request:
            withdraw(self.hook, self._request)
