// An engine's or a motor's curves, and where on them it is at the cursor.
import type { Curve } from "../data/scene";
import type { Track } from "../data/track";
import { axis, bottomAxis, Chart, swatch } from "../panels/chart";
import { card, COLORS, h } from "../panels/dom";

const LINES = ["torque at full throttle, N·m", "power, kW (right)", "braking torque, N·m"];

export class CurvePlot {
  readonly element: HTMLElement;
  private readonly chart: Chart;
  private readonly point: HTMLElement;

  constructor(
    private readonly curve: Curve,
    private readonly track: Track,
  ) {
    const [rpm, torque, power, braking] = [1, 1, 1e-3, -1].map((scale, column) =>
      curve.points.map((point) => point[column] * scale),
    );
    const series = ["y", "power", "y"].map((scale, i) => {
      return { scale, stroke: COLORS[i], width: 1.8, points: { show: false } };
    });
    const below = Math.min(...braking, ...torque, 0) / Math.max(...torque, 1e-9);
    const range = (values: number[]): [number, number] => {
      const top = 1.08 * Math.max(...values, 1e-9);
      return [below * top, top]; // so that both axes have their zero in one place
    };
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- it has no run-time form
    const right = axis("", { scale: "power", side: 1, grid: { show: false }, size: 34 });
    this.chart = new Chart(
      {
        series: [{}, ...series],
        axes: [bottomAxis(" rpm"), axis(), right],
        scales: { x: { time: false }, y: { range: range(torque) }, power: { range: range(power) } },
        cursor: { show: false },
      },
      [rpm, torque, power, braking],
    );
    this.chart.element.classList.add("tall");
    this.point = this.chart.mark("point");
    const keys = LINES.map((label, i) => h("span", {}, swatch(COLORS[i]), label));
    const legend = h("div", { className: "legend" }, ...keys);
    this.element = card(`Curves of ${curve.path}`, "", legend, this.chart.element);
  }

  showCursor(): void {
    const { vehicle, path } = this.curve;
    const [rpm, torque] = ["rpm", "torque"].map((name) =>
      this.track.read(vehicle, `${path}.${name}`),
    );
    this.chart.place(this.point, rpm, torque);
  }

  dispose(): void {
    this.chart.dispose();
  }
}
