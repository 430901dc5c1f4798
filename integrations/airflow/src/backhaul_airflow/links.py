"""The button that leads from a task to its run."""

from typing import Any

from airflow.sdk import BaseOperatorLink
from airflow.sdk.execution_time.xcom import XCom


class RunLink(BaseOperatorLink):
    @property
    def name(self) -> str:
        return "Backhaul run"

    @property
    def xcom_key(self) -> str:
        # Airflow's UI reads the link from here, so it works as soon as the task has pushed it.
        return "run_url"

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        return str(XCom.get_value(ti_key=ti_key, key=self.xcom_key) or "")
