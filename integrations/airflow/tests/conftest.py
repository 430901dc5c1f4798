import shutil
from collections.abc import Iterator

import pytest
from parts import PROVIDER, Airflow, Host, Service


@pytest.fixture(scope="session")
def service() -> Service:
    return Service()


@pytest.fixture(scope="session")
def host(tmp_path_factory, service) -> Iterator[Host]:
    host = Host(tmp_path_factory.mktemp("host"), service)
    yield host
    host.server.kill()


@pytest.fixture(scope="session")
def airflow(tmp_path_factory, request) -> Iterator[Airflow]:
    airflow = Airflow(tmp_path_factory.mktemp("airflow"))
    for dags in ("examples", "tests/dags"):
        shutil.copytree(PROVIDER / dags, airflow.folder / "dags", dirs_exist_ok=True)
    migration = airflow.start("db", "migrate")
    # Asked for late, so that it starts during the migration.
    host = request.getfixturevalue("host")
    assert migration.finish() == 0, migration.output()
    airflow.connect("backhaul_default", host.url, host.token)
    yield airflow
    for process in airflow.processes:
        process.kill()
