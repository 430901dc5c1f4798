"""Waiting for a run in Airflow's triggerer."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from airflow.exceptions import AirflowException
from airflow.sdk.execution_time.task_runner import RuntimeTaskInstance
from airflow.triggers.base import BaseTrigger, TriggerEvent
from asgiref.sync import sync_to_async

from backhaul_airflow.hooks import BackhaulHook


class BackhaulTrigger(BaseTrigger):
    """Fires when a run has ended.

    :param request: the connection and key to withdraw if the task stops waiting
    """

    def __init__(
        self,
        run_id: str,
        backhaul_conn_id: str,
        outage_timeout: float,
        request: dict[str, str] | None = None,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.run_id = run_id
        self.request = request
        self.hook = BackhaulHook(backhaul_conn_id, outage_timeout)

    def serialize(self) -> tuple[str, dict[str, Any]]:
        return "backhaul_airflow.triggers.BackhaulTrigger", {
            "run_id": self.run_id,
            "backhaul_conn_id": self.hook.backhaul_conn_id,
            "outage_timeout": self.hook.outage_timeout,
            "request": self.request,
        }

    async def run(self) -> AsyncIterator[TriggerEvent]:
        event: dict[str, Any]
        try:
            await sync_to_async(self.hook.get_conn)()
            self.log.info("Waiting for run %s", self.run_id)
            event = {"run": await self.hook.await_end(self.run_id)}
        except AirflowException as failure:
            event = {"failure": str(failure)}
        except asyncio.CancelledError:
            if self.request and await sync_to_async(self._abandoned)():
                await asyncio.to_thread(withdraw, self.hook, self.request)
            raise
        yield TriggerEvent(event)  # type: ignore[no-untyped-call]

    def _abandoned(self) -> bool:
        """A trigger is also canceled when its triggerer stops, and then another takes it over."""
        task: Any = self.task_instance
        if task is None:
            return False
        states = RuntimeTaskInstance.get_task_states(
            task.dag_id, map_index=task.map_index, task_ids=[task.task_id], run_ids=[task.run_id]
        )
        return "deferred" not in states.get(task.run_id, {}).values()


def withdraw(hook: BackhaulHook, request: dict[str, str]) -> None:
    """For a task that is being killed, which has no way left to fail."""
    try:
        run = hook.withdraw(request["connection"], key=request["key"])
        hook.log.info("Withdrew from run %s. It is canceled unless it is shared.", run["id"])
    except AirflowException as failure:
        hook.log.error("Could not cancel the run, which may go on. %s", failure)
