"""Collects the samples, and renders their medians and ratios as Markdown."""

from collections import defaultdict
from statistics import geometric_mean, median

from .drivers import Driver

# A reply can come before the effect that it claims, which makes this negative and a ratio meaningless.
WITHOUT_RATIO = "Effect to reply, ms"


class Results:
    def __init__(self) -> None:
        self.figures: dict[str, dict[str, dict[str, list[float]]]] = defaultdict(
            lambda: defaultdict(lambda: defaultdict(list))
        )
        self.coverage: dict[str, str] = {}
        self.faults: list[str] = []

    def samples(self, figure: str, app: str, driver: Driver) -> list[float]:
        return self.figures[figure][app][driver.name]

    def note_left_out(self, app: str, shown: int, left_out: list[str]) -> None:
        self.coverage[app] = f"{app} {shown - len(left_out)} of {shown}"
        if left_out or not shown:
            self.faults.append(f"{app}: of {shown} controls, the outline leaves out {', '.join(left_out)}")

    def render(self, ours: Driver, peer: Driver) -> str:
        lines = [f"| Median | App | {ours.name} | {peer.name} | Ratio |", "|---|---|--:|--:|--:|"]
        for figure, apps in self.figures.items():
            ratios = []
            for app, samples in apps.items():
                mine, theirs = (median(samples[each.name]) if samples[each.name] else None for each in (ours, peer))
                ratio = theirs / mine if mine and theirs and figure != WITHOUT_RATIO else None
                ratios += [ratio] if ratio else []
                lines.append(f"| {figure} | {app} | {number(mine)} | {number(theirs)} | {number(ratio)} |")
            if len(ratios) > 1:
                lines.append(f"| {figure} | geometric mean | | | {number(geometric_mean(ratios))} |")
        lines += ["", f"A ratio above 1 favours {ours.name}."]
        lines += [f"Shown controls that have a line in the outline: {', '.join(self.coverage.values())}."]
        lines += [f"Fault: {fault} (rounds: {self.faults.count(fault)})." for fault in dict.fromkeys(self.faults)]
        return "\n".join(lines)


def number(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f}" if abs(value) >= 100 else f"{value:.1f}"
