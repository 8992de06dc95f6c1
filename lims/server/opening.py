"""Points Django at a lab's data folder. Nothing that touches a model can be imported before this."""

import os
import warnings
from pathlib import Path

import django
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from lims.folder import VARIABLE, Folder
from lims.refusals import Refused


def start_django(folder: Folder, certificate: Path | None = None) -> None:
    # In the environment, so that worker processes inherit them.
    os.environ.update(
        {
            VARIABLE: str(folder.path),
            "TENTER_TLS": str(certificate.resolve() if certificate else ""),
            "DJANGO_SETTINGS_MODULE": "lims.settings",
        }
    )
    # pyHanko imports a DSA class that Tenter does not use, and a lab can do nothing about it.
    warnings.filterwarnings("ignore", message="DSA is deprecated")
    django.setup()


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    if executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys():
        raise Refused("This lab was last opened by a newer Tenter. Upgrade Tenter to open it.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def open_existing(folder: Folder) -> None:
    if not folder.database.exists():
        raise Refused(f"There is no lab in {folder.path}. Name its folder with --data.")
    folder.read_trail_key()
    start_django(folder)
    if needs_migrating():
        raise Refused("This lab's database is from an earlier Tenter. Run `tenter serve` once to upgrade it.")
