"""Runs connections on a Backhaul host, which the Airflow connection backhaul_default names."""

from airflow.sdk import DAG

from backhaul_airflow.operators import BackhaulOperator
from backhaul_airflow.sensors import BackhaulSensor

with DAG("backhaul_operator", schedule=None, params={"full": False}):
    customers = BackhaulOperator(
        task_id="customers", connection="customers", full="{{ params.full }}", deferrable=True
    )
    start_orders = BackhaulOperator(task_id="start_orders", connection="orders", wait=False)
    orders = BackhaulSensor(task_id="orders", run_id=start_orders.output, deferrable=True)

    customers >> start_orders
