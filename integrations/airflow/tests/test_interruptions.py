from pathlib import Path

from parts import until


def test_tasks_outlast_a_crash_of_the_host_and_a_kill_cancels_only_an_unshared_run(
    airflow, host, service
) -> None:
    gates = {name: service.stall(name) for name in ("waiting", "deferred", "killed", "shared")}
    for name in gates:
        host.define(name)
    dag = airflow.start("dags", "test", "interruptions")

    def run_of(task: str) -> str:
        return until(lambda: airflow.xcom("interruptions", task).get("run_id"))

    for name in ("waiting", "deferred"):
        run_of(name)
        until(lambda name=name: name in service.reached)
        complaints = dag.output().count("Trying again")
        host.server.kill()
        until(lambda before=complaints: dag.output().count("Trying again") > before)
        gates[name].set()
        host.start()

    killed = run_of("killed")
    host.trigger("shared")
    until(lambda: {"killed", "shared"} <= service.reached)
    dag.process.terminate()
    shared = run_of("shared")
    assert host.trigger("shared") == shared
    dag.process.terminate()
    until(lambda: f"Withdrew from run {shared}" in dag.output())
    gates["shared"].set()
    dag.finish()

    assert (host.end(killed), host.end(shared)) == ("canceled", "completed")
    assert f"Run {killed} of killed was canceled." in dag.output()
    for name in ("waiting", "deferred"):
        assert airflow.states("interruptions")[name] == "success"
        assert len(host.runs(name)) == 1
        assert len(service.records[name]) == 3


def test_a_deferred_run_is_canceled_with_its_task_but_not_with_its_triggerer(
    airflow, host, service
) -> None:
    marking = airflow.start("dags", "test", "deferrals", "--mark-success-pattern", ".*")
    runs = {}
    for name in ("abandoned", "handed_over"):
        host.define(name)
        service.stall(name)
        runs[name] = host.trigger(name, key=name)
    assert marking.finish() == 0, marking.output()
    script = str(Path(__file__).with_name("defer.py"))
    deferring = airflow.python(script, "deferrals", *map("=".join, runs.items()))
    assert deferring.finish() == 0, deferring.output()

    def trigger_logs() -> str:
        return "".join(log.read_text() for log in airflow.folder.glob("logs/**/*.trigger.*"))

    triggerer = airflow.start("triggerer", "--skip-serve-logs")
    try:
        until(lambda: all(f"Waiting for run {run}" in trigger_logs() for run in runs.values()))
        airflow.query("update task_instance set state = 'failed' where task_id = 'abandoned'")
        assert host.end(runs["abandoned"]) == "canceled", triggerer.output()
    finally:
        triggerer.process.terminate()
        triggerer.finish()

    service.gates["handed_over"].set()
    assert host.end(runs["handed_over"]) == "completed"
