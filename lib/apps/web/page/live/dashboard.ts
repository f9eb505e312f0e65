// What shows one vehicle as it runs: its gauges, its plots and its powertrain.
import type { Vehicle } from "../data/scene";
import type { Track } from "../data/track";
import { h } from "../panels/dom";
import { Gauges } from "../panels/gauges";
import { TimePlot } from "../panels/plots";
import { Powertrain } from "../panels/powertrain";
import { loggedPlots, standardPlots } from "../panels/plotted";

/** How much of the past is plotted, s. */
export const HISTORY = 20;

export class Dashboard {
  readonly overlay = h("div");
  readonly pages = {
    Plots: h("div", { className: "page strip" }),
    Powertrain: h("div", { className: "page" }),
  };
  private plots: TimePlot[] = [];
  private gauges?: Gauges;
  private powertrain?: Powertrain;

  build(vehicle: Vehicle, index: number, track: Track): void {
    const { Plots: strip, Powertrain: diagram } = this.pages;
    const defs = [...standardPlots(vehicle, index, track), ...loggedPlots(track)];
    const scrolled = strip.scrollLeft;
    for (const plot of this.plots) plot.dispose();
    this.plots = defs.map((def) => new TimePlot(def, track));
    this.gauges = new Gauges(vehicle, index, track);
    this.powertrain = new Powertrain(vehicle, index, track);
    strip.replaceChildren(...this.plots.map(({ element }) => element));
    strip.scrollLeft = scrolled;
    diagram.replaceChildren(this.powertrain.element);
    this.overlay.replaceChildren(this.gauges.element);
  }

  showGauges(): void {
    this.gauges?.showCursor();
  }

  /** Only those that are in sight. */
  showPanels(time: number): void {
    const { Plots: strip, Powertrain: diagram } = this.pages;
    const sight = strip.getBoundingClientRect();
    const seen = this.plots.filter(({ element }) => {
      const { left, right } = element.getBoundingClientRect();
      return right > sight.left && left < sight.right;
    });
    for (const plot of seen) {
      plot.show([Math.max(time - HISTORY, 0), Math.max(time, HISTORY)]);
      plot.showCursor();
    }
    if (!diagram.hidden) this.powertrain?.showCursor();
  }
}
