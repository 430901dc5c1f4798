"""The Backhaul provider. Airflow imports this module while it starts, so it imports no Airflow."""

from typing import Any


def provider_info() -> dict[str, Any]:
    return {
        "package-name": "backhaul-airflow",
        "name": "Backhaul",
        "description": "Runs Backhaul's connections.",
        "connection-types": [
            {
                "connection-type": "backhaul",
                "hook-class-name": "backhaul_airflow.hooks.BackhaulHook",
            }
        ],
        "extra-links": ["backhaul_airflow.links.RunLink"],
    }
