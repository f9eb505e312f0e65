// uPlot, in the page's style, and as large as its place.
import uPlot from "uplot";
import { short } from "../data/units";
import { h } from "./dom";

export function axis(suffix = "", more: uPlot.Axis = {}): uPlot.Axis {
  return {
    stroke: "#8f9bab",
    font: "10px system-ui, sans-serif",
    grid: { stroke: "#252d39", width: 1 },
    ticks: { show: false },
    gap: 4,
    size: 44,
    space: 26,
    values: (_, marks) => marks.map((mark) => short(mark) + suffix),
    ...more,
  };
}

export function bottomAxis(suffix: string): uPlot.Axis {
  return axis(suffix, { size: 20, space: 64 });
}

export class Chart {
  readonly element = h("div", { className: "chart" });
  readonly plot: uPlot;
  private readonly observer = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width && height) this.plot.setSize({ width, height });
  });

  constructor(options: Omit<uPlot.Options, "width" | "height">, data: uPlot.AlignedData) {
    const common: Partial<uPlot.Options> = { legend: { show: false }, padding: [6, 12, 0, 0] };
    this.plot = new uPlot({ width: 300, height: 100, ...common, ...options }, data, this.element);
    this.observer.observe(this.element);
  }

  /** A mark over the plot, for `place` to move. */
  mark(className: string): HTMLElement {
    return this.plot.over.appendChild(h("div", { className }));
  }

  place(mark: HTMLElement, x: number, y?: number): void {
    const share = (value: number, { min, max }: uPlot.Scale): number =>
      (value - (min ?? NaN)) / ((max ?? NaN) - (min ?? NaN));
    const across = share(x, this.plot.scales.x);
    const up = y === undefined ? 1 : share(y, this.plot.scales.y);
    mark.hidden = !(across >= 0 && across <= 1 && up >= 0 && up <= 1);
    mark.style.left = `${100 * across}%`;
    mark.style.top = `${100 * (1 - up)}%`;
  }

  dispose(): void {
    this.observer.disconnect();
    this.plot.destroy();
  }
}

export function swatch(color: string): HTMLElement {
  const element = h("i");
  element.style.background = color;
  return element;
}
