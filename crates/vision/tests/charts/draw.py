"""Draws the charts of charts.json with Matplotlib, into the current folder."""

import json
from pathlib import Path
from typing import Any

from matplotlib import pyplot

TICKS = {
    "thousands": lambda value, _: f"{value:,.0f}",
    "percent": lambda value, _: f"{value:g}%",
    "k": lambda value, _: f"{value / 1000:g}k",
}


def draw(chart: dict[str, Any]) -> None:
    figure, axes = pyplot.subplots(figsize=(6.4, 4), layout="tight")
    kind, categories, series = chart["kind"], chart["categories"], chart["series"]
    width, floor = 0.8 / len(series), [0.0] * len(categories)
    for index, (name, values) in enumerate(series.items()):
        if kind == "line":
            axes.plot(categories, values, label=name, marker="o" if index == 1 else None)
        elif kind == "horizontal_bar":
            axes.barh(categories, values, label=name)
            axes.invert_yaxis()
        elif kind == "stacked_bar":
            axes.bar(categories, values, bottom=floor, label=name)
            floor = [below + value for below, value in zip(floor, values, strict=True)]
        else:
            axes.bar([at - 0.4 + width * (index + 0.5) for at in range(len(values))], values, width, label=name)
            axes.set_xticks(range(len(values)), categories)
    if chart["ticks"] in TICKS:
        (axes.xaxis if kind == "horizontal_bar" else axes.yaxis).set_major_formatter(TICKS[chart["ticks"]])
    axes.grid(chart.get("grid", False))
    axes.set_title("Yearly report")
    axes.set_ylabel("Amount")
    axes.legend()
    figure.savefig(f"matplotlib-{chart['name']}.png")


for spec in json.loads(Path("charts.json").read_text()):
    with pyplot.style.context("dark_background" if spec.get("dark") else "default"):
        draw(spec)
