"""The command line. A command's libraries are imported only when it runs."""

import argparse
import io
import logging
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from smart_climate_engine.errors import InputError

from .names import zone_spelt

PROGRAM = "smart-climate-opt"
TOKEN_VARIABLE = "SMART_CLIMATE_OPT_TOKEN"
_FAILED, _MISUSED, _INTERRUPTED = 1, 2, 130
_TOKEN = re.compile(r"eyJ[\w-]+\.[\w.-]+")  # pasted in place of some other argument
_METER_UNITS = {unit.lower(): unit for unit in ("kWh", "Wh", "kW", "W")}


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(argv))
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows has no letter for much
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    command = options.pop("command").replace("-", "_")
    try:
        import_module(f".commands.{command}", __package__).run(**options)
    except InputError as error:
        return _stop(str(error), _FAILED)
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        return _stop(f"{subject}{error.strerror or error}", _FAILED)
    except MemoryError:
        return _stop("out of memory; use less history, or fewer --jobs or --scenarios", _FAILED)
    except KeyboardInterrupt:
        return _stop("interrupted", _INTERRUPTED)
    return 0


def _stop(message: str, status: int) -> int:
    line = "".join(letter if letter.isprintable() else " " for letter in message)
    line = _TOKEN.sub("…", line)
    print(f"{PROGRAM}: {line}", file=sys.stderr)
    return status


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # What follows an unknown option may be a token.
        message = message.partition(": ")[0] if message.startswith("unrecognized") else message
        sys.exit(_stop(f"{message}; see {self.prog} --help", _MISUSED))


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog=PROGRAM, description="Train the models of Smart Climate Opt.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, *option_groups) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for add_options in option_groups:
            add_options(command)
    return parser


def _whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 20 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"expected a whole number from {low} to {high}")
        return int(text)

    return parse


def _output(text: str) -> Path:
    if text.endswith(("/", os.sep)):
        raise argparse.ArgumentTypeError("expected the name of a file, and not of a folder")
    return Path(text)


def _seed(command: argparse.ArgumentParser) -> None:
    help_ = "the same seed and input give the same bundle (default: 0)"
    command.add_argument("--seed", type=_whole_number(0, 2**31 - 1), default=0, help=help_)


def _effort(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--scenarios", type=_whole_number(200, 500_000), metavar="N", help="for each room's policy")
    add("--jobs", type=_whole_number(1, 256), metavar="N", help="processes (default: one a core)")


def _train(command: argparse.ArgumentParser) -> None:
    add = command.add_mutually_exclusive_group(required=True).add_argument
    add("file", nargs="?", type=Path, metavar="SITE", help="SITE.yaml, or a downloaded EXPORT.zip")
    add("--url", help=f"of Home Assistant; the token is read from ${TOKEN_VARIABLE} or asked for")
    command.add_argument("--out", type=_output, default="bundle.zip", help="default: bundle.zip")


def _bundle(command: argparse.ArgumentParser) -> None:
    command.add_argument("bundle", type=Path, metavar="BUNDLE.zip")


def _table(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("table", type=Path, metavar="TABLE", help="a CSV with a time column, or a History download")
    add("--temperature-unit", type=str.upper, choices=("C", "F"), help="where a column names none")


def _fit(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--time-zone", required=True, type=zone_spelt, metavar="ZONE", help="such as Europe/Berlin")
    add("--out", required=True, type=_output, metavar="BUNDLE.zip")


def _sensors(command: argparse.ArgumentParser) -> None:
    help_ = "a column to estimate; repeat it for more"
    command.add_argument(
        "--target", dest="targets", action="append", required=True, metavar="COLUMN", help=help_
    )


def _energy(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--target", required=True, metavar="COLUMN", help="the meter")
    add("--country", type=str.upper, metavar="CC", help="for its public holidays, such as DE")
    add(
        "--unit",
        type=lambda text: _METER_UNITS.get(text.lower(), text),
        choices=_METER_UNITS.values(),
        help="the meter's, where its name does not tell",
    )
    add("--compare", action="store_true", help="also score nine hybrids of selection and model")
    add("--hybrid", metavar="NAME", help="ship one of those hybrids, such as svr-boruta")


def _predict(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--out", required=True, type=_output, metavar="OUT.csv")
    add("--day-ahead", action="store_true", help="use the meter up to the midnight before each day")


_COMMANDS: dict[str, tuple[str, *tuple[Callable[[argparse.ArgumentParser], None], ...]]] = {
    "demo": ("Make up a home and train on its history.", _effort, _seed),
    "train": ("Train a home's rooms, virtual sensors and energy forecast.", _train, _effort, _seed),
    "fit-sensors": ("Learn virtual sensors from a table.", _table, _sensors, _fit, _seed),
    "fit-energy": ("Learn an energy forecast from a table.", _table, _energy, _fit, _seed),
    "predict": ("Estimate a bundle's targets for each hour of a table.", _bundle, _table, _predict),
}
