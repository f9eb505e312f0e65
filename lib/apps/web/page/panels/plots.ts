// Plots over time, which share one cursor and one span.
import uPlot from "uplot";
import type { Track } from "../data/track";
import { extentOf, fixed, like } from "../data/units";
import { axis, bottomAxis, Chart, swatch } from "./chart";
import { card, COLORS, h, setText } from "./dom";
import type { PlotDef } from "./plotted";

/** What a pointer does to the plots of a run that is over. */
export interface Pointing {
  hover(time: number): void;
  click(time: number): void;
  /** With no span, back to the whole. */
  zoom(span?: [number, number]): void;
}

/** So that rounding noise does not fill a plot. */
function padded(_: uPlot, least: number | null, most: number | null): uPlot.Range.MinMax {
  const [low, high] = [least ?? 0, most ?? 0];
  const margin = Math.max(0.08 * (high - low), 1e-3 * Math.abs(high), 1e-3);
  return [low - margin, high + margin];
}

/** Without a first word that many share: "wheel_fl" becomes "fl". */
function abridged(labels: string[]): string[] {
  const word = /^[a-z]+_/.exec(labels[0])?.[0] ?? "";
  const shared = labels.length > 2 && labels.every((label) => label.startsWith(word));
  return labels.map((label) => label.slice(shared ? word.length : 0));
}

export class TimePlot {
  readonly element: HTMLElement;
  private readonly chart: Chart;
  private readonly readouts: HTMLElement[];
  private readonly playhead?: HTMLElement;
  private readonly discrete: boolean;
  private largest = 1;

  constructor(
    private readonly def: PlotDef,
    private readonly track: Track,
    pointing?: Pointing,
  ) {
    const color = (line: number): string => COLORS[line % COLORS.length];
    this.discrete = def.lines.every(({ channel }) => track.channels[channel].discrete);
    const paths = this.discrete ? uPlot.paths.stepped?.({ align: 1 }) : uPlot.paths.linear?.();
    const lines = def.lines.map((_, i) => ({
      stroke: color(i),
      paths,
      points: { show: false },
    }));
    const options = {
      series: [{}, ...lines.map((line) => ({ ...line, width: 1.4 }))],
      axes: [bottomAxis(" s"), axis("", this.discrete ? { incrs: [1, 2, 5, 10, 100, 1000] } : {})],
      scales: { x: { time: false }, y: { range: padded } },
      cursor: {
        show: !!pointing,
        x: false,
        y: false,
        points: { show: false },
        drag: { setScale: false },
      },
    };
    this.chart = new Chart(options, [[], ...lines.map(() => [])]);
    this.readouts = def.lines.map(() => h("output"));
    const keys = abridged(def.lines.map(({ label }) => label)).map((label, i) =>
      h("span", { title: def.lines[i].label }, swatch(color(i)), label, this.readouts[i]),
    );
    const legend = h("div", { className: "legend" }, ...keys);
    this.element = card(def.title, def.unit, legend, this.chart.element);
    if (pointing) {
      this.playhead = this.chart.mark("playhead");
      this.listen(pointing);
    }
  }

  private listen(pointing: Pointing): void {
    const { plot } = this.chart;
    const timeAt = (left: number): number => plot.posToVal(left, "x");
    plot.over.onmousemove = ({ offsetX, buttons }): void => {
      if (!buttons) pointing.hover(timeAt(offsetX));
    };
    plot.over.onclick = ({ offsetX }): void => {
      pointing.click(timeAt(offsetX));
    };
    plot.over.ondblclick = (): void => {
      pointing.zoom();
    };
    plot.hooks.setSelect = [
      ({ select: { left, width } }): void => {
        if (width > 2) pointing.zoom([timeAt(left), timeAt(left + width)]);
        plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
      },
    ];
  }

  /** Takes the track's frames as they are now. */
  show([min, max]: [number, number]): void {
    const { track, def } = this;
    const [first, last] = [track.frameAt(min), track.frameAt(max) + 2];
    const lines = def.lines.map(({ channel }) =>
      track.columns[channel].slice(first, last).map((value) => value * def.scale),
    );
    this.largest = Math.max(...lines.flatMap(extentOf).map(Math.abs));
    const gapped = lines.map((line) => line.map((value) => (Number.isNaN(value) ? null : value)));
    this.chart.plot.batch(() => {
      this.chart.plot.setData([track.times.slice(first, last), ...gapped], false);
      this.chart.plot.setScale("x", { min, max });
    });
  }

  showCursor(): void {
    this.def.lines.forEach(({ channel }, i) => {
      const value = this.track.value(channel) * this.def.scale;
      setText(
        this.readouts[i],
        this.discrete ? fixed(value) : like(value, Math.max(this.largest, 0.1)),
      );
    });
    if (this.playhead) this.chart.place(this.playhead, this.track.time);
  }

  dispose(): void {
    this.chart.dispose();
  }
}
