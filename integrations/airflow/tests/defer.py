"""Leaves tasks deferred to a triggerer, which `airflow dags test` never does.

Usage: defer.py DAG TASK=RUN..., where each task is named after its connection and trigger key.
"""

import sys

from airflow.models import TaskInstance, Trigger
from airflow.utils.session import create_session

from backhaul_airflow.triggers import BackhaulTrigger

with create_session() as session:
    for name, run in (pair.split("=") for pair in sys.argv[2:]):
        request = {"connection": name, "key": name}
        trigger = Trigger.from_object(BackhaulTrigger(run, "backhaul_default", 60, request))
        session.add(trigger)
        session.flush()
        task = session.query(TaskInstance).filter_by(dag_id=sys.argv[1], task_id=name).one()
        task.state, task.trigger_id = "deferred", trigger.id
