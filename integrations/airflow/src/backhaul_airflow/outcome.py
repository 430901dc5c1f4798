"""What a task makes of its run."""

from typing import Any

from airflow.exceptions import AirflowException
from airflow.sdk import Context

from backhaul_airflow.hooks import BackhaulHook, Run
from backhaul_airflow.links import RunLink


def announce(context: Context, hook: BackhaulHook, run: Run) -> None:
    context["ti"].xcom_push("run_id", run["id"])
    context["ti"].xcom_push(RunLink().xcom_key, hook.page(run["id"]))
    hook.log.info("Run %s is %s: %s", run["id"], run["status"], hook.page(run["id"]))


def conclude(context: Context, run: Run, failure: type[AirflowException]) -> str:
    """Pushes an ended run's counts. Returns its id if it passed, and raises if not."""
    context["ti"].xcom_push("counts", run["counts"])
    if not run["passed"]:
        raise failure(f"Run {run['id']} of {run['connection']} {_reason(run)}")
    return str(run["id"])


def run_of(event: dict[str, Any]) -> Run:
    """The run in an event of `BackhaulTrigger`."""
    if "failure" in event:
        raise AirflowException(event["failure"])
    run: Run = event["run"]
    return run


def _reason(run: Run) -> str:
    match run["status"]:
        case "canceled":
            return "was canceled."
        case "held":
            notes = " ".join(run["notes"])
            return f"is held. {notes} 'backhaul approve {run['id']}' sends the deletes."
        case "completed_with_errors":
            counts = run["counts"]
            return (
                "has more failed rows than max_rejected allows: "
                f"{counts['rejected']} rejected and {counts['invalid']} invalid."
            )
        case _:
            return f"failed. {run['error']}"
