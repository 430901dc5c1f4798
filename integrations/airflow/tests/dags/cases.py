from datetime import timedelta

from airflow.sdk import DAG, chain

from backhaul_airflow.operators import BackhaulOperator
from backhaul_airflow.sensors import BackhaulSensor


def sync(connection: str, **settings) -> BackhaulOperator:
    return BackhaulOperator(task_id=connection, connection=connection, **settings)


with DAG("outcomes", schedule=None):
    sync("tolerant")
    sync("strict", deferrable=True)
    sync("broken")
    sync("paused")
    sync("held")
    sync("flaky", retries=1, retry_delay=timedelta(0))
    sync("lossy", backhaul_conn_id="lossy")
    sync("slow", execution_timeout=timedelta(seconds=3))
    BackhaulSensor(task_id="sensed", run_id="{{ dag_run.conf.failed }}", retries=1)

with DAG("interruptions", schedule=None, default_args={"trigger_rule": "all_done"}):
    chain(sync("waiting"), sync("deferred", deferrable=True), sync("killed"), sync("shared"))

with DAG("deferrals", schedule=None):
    sync("abandoned", deferrable=True)
    sync("handed_over", deferrable=True)
