"""Measures Tactum beside cua-driver on one private desktop, through MCP, and prints medians and ratios."""

import argparse
import contextlib
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from .apps import APPS, App
from .desktop import Desktop
from .drivers import Driver, Peer, Tactum
from .report import Results
from .witness import EffectMonitor, controls_left_out

REPEATED_LOOKS = 5


@contextlib.contextmanager
def timed(samples: list[float]) -> Iterator[None]:
    start = time.perf_counter()
    yield
    samples.append((time.perf_counter() - start) * 1000)


def in_turn(pair: tuple[Driver, Driver], round_number: int) -> tuple[Driver, Driver]:
    """Whoever goes second finds the system's caches warm, so the order alternates."""
    return pair if round_number % 2 == 0 else (pair[1], pair[0])


def measure_start(driver: Driver, results: Results) -> None:
    with contextlib.ExitStack() as stack:
        with timed(results.samples("Start to first reply, ms", "", driver)):
            with timed(results.samples("Start to tools/list, ms", "", driver)):
                server = stack.enter_context(driver.cold_server())
                server.request("tools/list", {})
            size = server.last_response_bytes
            driver.list_windows(server)
        results.samples("tools/list, bytes", "", driver).append(size)


def measure_app(driver: Driver, app: App, desktop: Desktop, results: Results) -> None:
    """Each driver gets an instance of its own, which nobody has read yet."""

    def samples(figure: str) -> list[float]:
        return results.samples(figure, app.name, driver)

    with desktop.running(app) as pid:
        driver.aim_at(pid)
        with timed(samples("First look, ms")):
            outline = driver.look()
        samples("Text, bytes").append(len(outline.encode()))
        for _ in range(REPEATED_LOOKS):
            with timed(samples("Repeated look, ms")):
                driver.look()
        with timed(samples("Window image, ms")):
            has_image = driver.image()
        if not has_image:
            samples("Window image, ms").pop()
            results.faults.append(f"{app.name}: {driver.name} gave no image")
        if isinstance(driver, Tactum):
            results.note_left_out(app.name, *controls_left_out(desktop, pid, outline))

        latest = driver.look()
        with EffectMonitor(desktop, app.effect) as monitor:
            durations: list[float] = []
            with timed(durations):
                claims_success = driver.click(latest, app.button)
            replied_at = time.time()
            effect_at = monitor.first_effect()
        if effect_at is None or not claims_success:
            seen = "had no effect" if effect_at is None else "worked, but was not reported as done"
            results.faults.append(f"{app.name}: a click by {driver.name} {seen}, and is not counted")
            return
        samples("Click, ms").extend(durations)
        if app.delays_presses:
            samples("Effect to reply, ms").append((replied_at - effect_at) * 1000)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--binary", type=Path, help="the tactum to measure (default: a fresh release build)")
    parser.add_argument("--apps", nargs="+", choices=list(APPS), default=list(APPS), help="default: all")
    parser.add_argument("--rounds", type=int, choices=range(1, 101), metavar="N", default=7, help="default: 7")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    binary = (arguments.binary or Tactum.build()).resolve()
    results = Results()
    with tempfile.TemporaryDirectory(prefix="tactum-bench-") as home, Desktop(binary, Path(home)) as desktop:
        drivers = (Tactum(desktop), Peer(desktop))
        for number in range(arguments.rounds):
            for driver in in_turn(drivers, number):
                measure_start(driver, results)
        with drivers[0].connected(), drivers[1].connected():
            for number in range(arguments.rounds):
                print(f"Round {number + 1} of {arguments.rounds}", file=sys.stderr)
                for name in arguments.apps:
                    for driver in in_turn(drivers, number):
                        try:
                            measure_app(driver, APPS[name], desktop, results)
                        except RuntimeError as error:
                            results.faults.append(f"{name}: {driver.name}: {error}")
            for driver in drivers:
                results.samples("Memory after all rounds, MB", "", driver).append(driver.resident_bytes() / 1e6)
    print(results.render(*drivers))
    return 1 if results.faults else 0


if __name__ == "__main__":
    sys.exit(main())
