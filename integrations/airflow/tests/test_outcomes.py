import json

import httpx
from parts import Loopback, sql, until, warehouse_url


def test_airflow_finds_the_connection_type(airflow) -> None:
    hooks = airflow.start("providers", "hooks", "-o", "plain")

    assert hooks.finish() == 0
    assert "backhaul_airflow.hooks.BackhaulHook" in hooks.output()


def test_the_operator_example_delivers_and_leaves_ids_counts_and_links(
    airflow, host, service
) -> None:
    host.define("customers")
    host.define("orders")
    host.end(host.trigger("customers"))
    orders = service.stall("orders")

    dag = airflow.start("dags", "test", "backhaul_operator", "--conf", '{"full": true}')
    until(lambda: "run_id" in airflow.xcom("backhaul_operator", "orders"))
    orders.set()

    assert dag.finish() == 0, dag.output()
    for name in ("customers", "orders"):
        run = host.runs(name)[-1]
        assert run["counts"]["succeeded"] == len(service.records[name]) == 3
        assert airflow.xcom("backhaul_operator", name) == {
            "return_value": run["id"],
            "run_id": run["id"],
            "counts": run["counts"],
            "run_url": f"{host.url}/runs/{run['id']}",
        }
    run = host.runs("customers")[-1]
    assert run["scope"] == "full"
    assert run["triggered_by"] == "token:airflow for backhaul_operator.customers"
    assert host.token not in dag.output()


def test_the_worker_example_needs_no_host_and_leaves_its_run_in_xcom(airflow, service) -> None:
    sql("create database worker")
    sql("create table customers as select generate_series(101, 104) as id", "worker")
    airflow.environment |= {
        "WAREHOUSE_URL": warehouse_url("worker"),
        "APP_URL": service.url,
        "APP_TOKEN": "the-apps-token",
    }

    dag = airflow.start("dags", "test", "backhaul_worker")

    assert dag.finish() == 0, dag.output()
    assert airflow.xcom("backhaul_worker", "customers")["return_value"]["counts"]["succeeded"] == 4
    assert service.records["customers"] >= {"101", "102", "103", "104"}


def test_a_task_passes_only_with_its_run_and_each_try_has_one_run(airflow, host, service) -> None:
    for name in ("strict", "flaky", "lossy", "slow"):
        host.define(name)
    host.define("tolerant", max_rejected=1)
    host.define("paused", enabled=False)
    host.define("broken", table="no_such_table")
    host.define("held", rows=12, mode="mirror")
    host.end(host.trigger("held"))
    sql("delete from held where id > 1")
    service.refusals |= {"tolerant": 1, "strict": 1, "flaky": 1}
    service.stall("slow")
    posts = []

    def lose_the_first_reply(request, body) -> tuple | None:
        answer = httpx.request(
            request.command,
            host.url + request.path,
            headers=dict(request.headers),
            content=body,
            timeout=60,
        )
        if request.command == "POST":
            posts.append(host.end(answer.json()["id"]))
        return (answer.status_code, answer.json()) if len(posts) > 1 else None

    airflow.connect("lossy", Loopback(lose_the_first_reply).url, host.token)
    failed = host.trigger("broken")

    dag = airflow.start("dags", "test", "outcomes", "--conf", json.dumps({"failed": failed}))

    assert dag.finish() == 1
    assert airflow.states("outcomes") == dict.fromkeys(
        ("tolerant", "flaky", "lossy"), "success"
    ) | dict.fromkeys(("strict", "broken", "paused", "held", "slow", "sensed"), "failed")
    for reason in (
        "of strict has more failed rows than max_rejected allows: 1 rejected",
        f"Run {failed} of broken failed.",
        "Disabled: connection 'paused'",
        "Deletes that it held for approval: 11.",
    ):
        assert reason in dag.output()
    assert airflow.xcom("outcomes", "strict")["counts"]["rejected"] == 1
    assert [run["passed"] for run in host.runs("flaky")] == [False, True]
    assert (len(posts), len(host.runs("lossy"))) == (2, 1)
    assert host.end(host.runs("slow")[0]["id"]) == "canceled"
