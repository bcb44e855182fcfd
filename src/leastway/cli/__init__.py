"""The `leastway` command. Each subcommand has a module; docs/command.md is the manual."""

import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from leastway import __version__
from leastway.cli import agents, check, console, field, info, matrix, path, play, prepare
from leastway.cli.flags.messages import in_flags
from leastway.cli.streams import ReaderLeftError, guarded_streams
from leastway.errors import LeastwayError, LeastwayWarning, warn

__all__ = ["main"]

_BAD_INPUT = 2
_INTERRUPTED, _READER_LEFT = 130, 141  # as a shell reports SIGINT and SIGPIPE
# Some versions of Typer take this class from Click, and others keep it to themselves.
_UsageError: Any = typer.BadParameter.__base__


class _Subcommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Warns of a repeated flag that takes one value, since all but the last are dropped."""
        rest = super().parse_args(ctx, args.copy())
        for flag, count in Counter(self.make_parser(ctx).parse_args(args)[2]).items():
            if count > 1 and not (flag.multiple or getattr(flag, "is_flag", False)):
                warn(f"{flag.opts[0]} is given {count} times, and only the last is used")
        return rest


# The library's warnings that the command gives in its own words, with flags and names of places.
_WARNED_OF_HERE = r"the (source|goal) .* lies on a wall|max_slope=\S+ is rise over run|snap moved "

_app = typer.Typer(add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
for _command in (
    *(path.path, field.field, matrix.matrix, agents.agents),
    *(play.play, prepare.prepare, info.info, check.check),
):
    _app.command(cls=_Subcommand)(_command)


@_app.callback(invoke_without_command=True)
def _leastway(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Shortest paths on tile maps, robots' maps, cost rasters, voxels and road networks.

    The exit status is 0 for an answer, 1 for no path, no plan or a mismatch, and 2 for bad input.
    """
    if version:
        print(f"leastway {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())
        raise typer.Exit(_BAD_INPUT)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command on these arguments, or on the process's own, and return its exit status."""
    with guarded_streams():
        return _run(arguments)


def _run(arguments: Sequence[str] | None) -> int:
    command = typer.main.get_command(_app)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", _WARNED_OF_HERE, LeastwayWarning)
            warn_once = cache(console.warn)  # a map may be read twice
            warnings.showwarning = lambda message, *_: warn_once(in_flags(str(message)))
            return command.main(arguments, "leastway", standalone_mode=False) or 0
    except _UsageError as error:
        asked = "leastway" if error.ctx is None else error.ctx.command_path
        console.complain(f"{error.format_message()} (see `{asked} --help`)")
    except (LeastwayError, LeastwayWarning) as error:  # a warning, if PYTHONWARNINGS=error
        console.complain(in_flags(str(error)))
    except MemoryError:
        console.complain("there is not enough memory for this")
    except OSError as error:
        console.complain(str(error))
    except (KeyboardInterrupt, typer.Abort):
        return _INTERRUPTED
    except ReaderLeftError:
        return _READER_LEFT
    return _BAD_INPUT
