"""The task that waits for a run that something else has started."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from airflow.configuration import conf
from airflow.exceptions import AirflowFailException
from airflow.sdk import BaseSensorOperator, Context, PokeReturnValue

from backhaul_airflow.hooks import DEFAULT_CONN_ID, DEFAULT_OUTAGE_TIMEOUT, BackhaulHook
from backhaul_airflow.links import RunLink
from backhaul_airflow.outcome import announce, conclude, run_of
from backhaul_airflow.triggers import BackhaulTrigger


class BackhaulSensor(BaseSensorOperator):
    """Waits for a run to end, and fails for good unless it passed. Never cancels it.

    :param run_id: the id of the run in Backhaul
    :param deferrable: whether to wait in the triggerer
    :param outage_timeout: how many seconds the host may be away before the task fails
    """

    template_fields: Sequence[str] = ("run_id", "backhaul_conn_id")
    operator_extra_links = (RunLink(),)

    def __init__(
        self,
        *,
        run_id: str,
        deferrable: bool = conf.getboolean("operators", "default_deferrable", fallback=False),
        backhaul_conn_id: str = DEFAULT_CONN_ID,
        outage_timeout: float = DEFAULT_OUTAGE_TIMEOUT,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.run_id = run_id
        self.deferrable = deferrable
        self.backhaul_conn_id = backhaul_conn_id
        self.outage_timeout = outage_timeout

    @cached_property
    def hook(self) -> BackhaulHook:
        return BackhaulHook(self.backhaul_conn_id, self.outage_timeout)

    def poke(self, context: Context) -> PokeReturnValue:
        run = self.hook.get_run(self.run_id)
        announce(context, self.hook, run)
        if run["finished_at"]:
            return PokeReturnValue(True, conclude(context, run, AirflowFailException))
        if self.deferrable:
            self.defer(
                trigger=BackhaulTrigger(run["id"], self.backhaul_conn_id, self.outage_timeout),
                method_name="execute_complete",
                timeout=self.timeout,
            )
        return PokeReturnValue(False)

    def execute_complete(self, context: Context, event: dict[str, Any]) -> str:
        return conclude(context, run_of(event), AirflowFailException)
