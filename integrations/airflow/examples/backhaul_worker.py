"""Runs a connection in the task's own process, with no Backhaul host and no provider.

The Airflow worker needs Java, backhaul on its PATH, and the variables that sync.yaml names.
"""

import json
from pathlib import Path

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("backhaul_worker", schedule=None):
    BashOperator(
        task_id="customers",
        # BashOperator works in a temporary folder, so the home goes when the task ends.
        bash_command='backhaul run -f "$DEFINITIONS" customers --json --home home',
        env={"DEFINITIONS": str(Path(__file__).with_name("sync.yaml"))},
        append_env=True,
        output_processor=json.loads,
    )
