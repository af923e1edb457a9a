"""`acrostream worker`: serve the input topics."""

from typing import Annotated

import typer

from ..role_names import RoleName

app = typer.Typer(add_completion=False)


@app.command()
def worker(
    only: Annotated[RoleName | None, typer.Option(help="Run one role, not both.")] = None,
    processes: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=256,
            metavar="N",
            help="Processes to run: at most one for each core and each partition.",
            show_default="ACROSTREAM_PROCESSES, or 1",
        ),
    ] = None,
) -> None:
    """Screen customer-records and expand documents from Kafka, until stopped.

    Serves /metrics, /healthz and /readyz on ACROSTREAM_METRICS_PORT, and logs JSON Lines.

    Example: ACROSTREAM_STORE=redis://127.0.0.1:6379/0 acrostream worker --only screening
    """
    from ...schemas.settings.groups import Settings
    from ...streams.processes import run_processes
    from ...streams.roles import checked_store, load_roles
    from ...streams.worker import run_worker

    settings = Settings(processes=processes)
    names = [role.value for role in ([only] if only else RoleName)]
    if settings.worker.processes == 1:
        run_worker(load_roles(names, settings), settings)
    checked_store(settings).close()
    run_processes(load_roles, names, settings)
