"""`leastway agents`: paths for many agents at once, without collisions."""

import os
import time
from typing import Annotated, Any

import typer

from leastway._describe import agents_at_fault
from leastway.cli import console, flags, output
from leastway.cli.agents.report import PlanReport
from leastway.cli.agents.roster import AgentsFile
from leastway.cli.flags import PLACES, option
from leastway.cli.flags.of_maps import with_map_flags
from leastway.cli.maps import MapFile
from leastway.errors import warn

_planning = flags.panel("The plan")


def _columns(role: str) -> Any:
    return option(PLACES, help=f"The columns of each {role}.", metavar="NAME,NAME")


@with_map_flags
def agents(
    file: flags.MapArgument,
    agents_file: Annotated[
        str,
        typer.Argument(metavar="AGENTS", help="A Moving AI .scen, or a CSV of starts and goals."),
    ],
    *,
    count: Annotated[
        int | None, option(None, help="Take only the first N agents.", metavar="N")
    ] = None,
    world: flags.World = False,
    json: flags.Json = False,
    csv: flags.Csv = False,
    visualizer: Annotated[
        bool, option(None, "--visualizer", help="Print the text that mapf-visualizer reads.")
    ] = False,
    out: Annotated[
        str | None, flags.output_option("Write .json, .csv or a visualizer's .txt.")
    ] = None,
    plot: flags.Plot = None,
    animate: Annotated[
        str | None, option(None, help="Show the agents moving, as a .gif or .html.", metavar="FILE")
    ] = None,
    timeout: Annotated[float | None, _planning("Give up after so long; 10.", "SECONDS")] = None,
    improve: Annotated[
        float | None, _planning("Spend so much longer on making it cheaper.", "SECONDS")
    ] = None,
    optimal: Annotated[bool, _planning("Seek the cheapest plan.", None, "--optimal")] = False,
    seed: Annotated[int | None, _planning("Another seed gives another plan; 0.", "N")] = None,
    workers: flags.Workers = None,
    points_encoding: flags.PointsEncoding = None,
    id_column: Annotated[
        str | None, option(PLACES, help="The column that names each agent.", metavar="NAME")
    ] = None,
    start_columns: Annotated[str | None, _columns("start")] = None,
    goal_columns: Annotated[str | None, _columns("goal")] = None,
    map_flags: dict[str, Any],
) -> int:
    """Plan paths for many agents at once, without collisions.

    A scenario's agents take no diagonal steps, as in the MAPF benchmarks, unless --diagonal is set.
    """
    outputs = output.Outputs(
        out, ("text", "json", "csv"), json=json, csv=csv, visualizer=visualizer
    )
    if out is not None and outputs.kind == "text":  # as for plan.save
        outputs.kind = "visualizer"
    if plot is not None:
        from leastway.cli import pictures

        suffix = outputs.expect("--plot", plot, pictures.SUFFIXES)
    if animate is not None:
        is_gif = outputs.expect("--animate", animate, (".gif", ".html")) == ".gif"
        if is_gif:
            from leastway.plot._motion import film
        else:
            from leastway.play._replay import plan_page

    listing = AgentsFile(
        agents_file,
        count,
        world,
        points_encoding=points_encoding,
        id_column=id_column,
        start_columns=start_columns,
        goal_columns=goal_columns,
    )
    opened = MapFile(file, map_flags, is_orthogonal=listing.is_scenario)
    outputs.protect([*opened.files, agents_file])
    if outputs.kind == "visualizer":
        opened.require_plane("mapf-visualizer's text is for")
    roster = listing.on(opened)
    if opened.body:
        warn(f"{opened.body} keeps agents clear of walls, but each holds one cell against others")

    options = flags.given(timeout=timeout, improve=improve, seed=seed, workers=workers)
    began = time.perf_counter()
    with console.progress_bar("plan") as progress:
        plan = opened.map.plan(
            roster.starts, roster.goals, optimal=optimal, progress=progress, **options
        )
    seconds = time.perf_counter() - began
    if optimal and plan and not plan.is_optimal:
        warn("the search stopped before it had proved a plan the cheapest; try a longer --timeout")
    report = PlanReport(opened, roster, plan, seconds, map_flags.get("diagonal"))

    if animate is not None and plan and not is_gif:
        page = plan_page(opened.plain, plan, names=roster.names, title=os.path.basename(file))
        outputs.add(animate, page)
    elif animate is not None and plan:
        with console.progress_bar("animate") as progress:
            gif = film(opened.plain, plan, names=roster.names, zooms=True, progress=progress)
        outputs.add(animate, gif)
    elif animate is not None:
        warn(f"with no plan there is nothing to animate, so {animate} is not written")
    if plot is not None:
        title = f"{os.path.basename(file)}: {report.headline()}"
        shown = range(len(roster.lines)) if plan else agents_at_fault(plan)
        ends = {agent: (roster.starts[agent], roster.goals[agent]) for agent in shown}
        picture = pictures.of_plan(opened.plain, suffix, title, plan, ends, roster.names)
        outputs.add(plot, picture)

    outputs.finish(report.summary(), report.writers(), is_worth_keeping=bool(plan))
    if not plan and out is None and outputs.kind in ("csv", "visualizer"):
        console.remark(report.summary()[0])
    return 0 if plan else 1
