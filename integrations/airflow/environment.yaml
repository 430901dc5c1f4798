channels: [conda-forge]
dependencies:
  - python=3.12
  - apache-airflow=3.1.8
  # Airflow 3.1 cannot be imported with 2.1.
  - sqlalchemy>=2.0,<2.1
  - mypy=1.20
  - pip
  - pytest=9
  - pytest-xdist
  - ruff=0.16
  - setuptools
