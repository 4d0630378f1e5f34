// Draws the charts of charts.json with Chart.js, into the current folder. Needs chart.js and @napi-rs/canvas.

const fs = require("node:fs");
const { createCanvas } = require("@napi-rs/canvas");
const Chart = require("chart.js/auto");

const TICKS = { percent: (value) => `${value}%`, k: (value) => `${value / 1000}k` };
Chart.defaults.font.family = "Liberation Sans";

for (const chart of JSON.parse(fs.readFileSync("charts.json"))) {
  const canvas = createCanvas(640, 400);
  const stacked = chart.kind === "stacked_bar";
  const [valueAxis, indexAxis] = chart.kind === "horizontal_bar" ? ["x", "y"] : ["y", "x"];
  const ticks = chart.ticks in TICKS ? { callback: TICKS[chart.ticks] } : {};
  const paper = ({ ctx }) => {
    ctx.fillStyle = chart.dark ? "#1e1e24" : "white";
    ctx.fillRect(0, 0, canvas.width, canvas.height);
  };
  const borderWidth = chart.kind !== "line" && chart.grid ? 1 : undefined;
  Chart.defaults.color = chart.dark ? "#bbb" : "#666";
  new Chart(canvas, {
    type: chart.kind === "line" ? "line" : "bar",
    data: {
      labels: chart.categories,
      datasets: Object.entries(chart.series).map(([label, data]) => ({ label, data, borderWidth })),
    },
    options: { indexAxis, locale: "en-US", scales: { [valueAxis]: { stacked, ticks }, [indexAxis]: { stacked } } },
    plugins: [{ id: "paper", beforeDraw: paper }],
  });
  fs.writeFileSync(`chartjs-${chart.name}.png`, canvas.toBuffer("image/png"));
}
