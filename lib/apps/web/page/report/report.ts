// The page of a run that is over.
import {
  type Curve,
  type Ground,
  omissionsOf,
  type Packed,
  type RutPieces,
  type Scene,
  type Tile,
} from "../data/scene";
import { Track } from "../data/track";
import { fixed, short } from "../data/units";
import { unpack } from "../data/unpack";
import { animate, button, h, header, isTyping, select, setText, tabs } from "../panels/dom";
import { Gauges } from "../panels/gauges";
import { type Pointing, TimePlot } from "../panels/plots";
import { Powertrain } from "../panels/powertrain";
import { loggedPlots, standardPlots } from "../panels/plotted";
import { View } from "../world/view";
import { CurvePlot } from "./curves";
import { PathPlot } from "./path";
import { tuningUsed } from "./tuning";

const SPEEDS = [0.1, 0.25, 1, 4, 16];

export interface Report {
  version: string;
  problem: string;
  scene: Scene;
  ground: Ground;
  tiles: Tile[];
  ruts: RutPieces;
  curves: Curve[];
  series: Packed[];
}

interface Panel {
  element: HTMLElement;
  showCursor(): void;
  dispose?(): void;
}

function factsOf({ scene, version }: Report, { times, end }: Track): string {
  const sampling =
    times.length > 2
      ? `, sampled at ${short(Number((1 / (times[1] - times[0])).toPrecision(3)))} Hz`
      : "";
  const run = `${short(end)} s at ${short(scene.rate)} Hz${sampling}`;
  return [run, ...omissionsOf(scene), `version ${version}`].join(" · ");
}

export class ReportPage implements Pointing {
  private readonly track: Track;
  private readonly view = new View();
  private readonly play = button("Play", this.toggle.bind(this), "Space");
  private readonly scrubber = h("input", { type: "range", step: "any", ariaLabel: "Time" });
  private readonly clock = h("output", { className: "clock" });
  private readonly pages = {
    Plots: h("div", { className: "page" }),
    Engine: h("div", { className: "page" }),
    Tuning: h("div", { className: "page" }),
  };
  private readonly dock = h("div", { className: "page" });
  private plots: TimePlot[] = [];
  private panels: Panel[] = [];
  private playing = false;
  private speed = 1;
  private stale = true;

  constructor(private readonly report: Report) {
    const { scene, ground } = report;
    const tiles = new Map(report.tiles.map((tile) => [tile.at.join(), tile]));
    this.track = new Track(scene.channels, report.series.map(unpack));
    this.track.seek(0);
    this.view.setGround(ground, (place) => tiles.get(place.join()));
    this.view.setScene(scene, this.track);
    this.view.addRuts(report.ruts.series);
    if (scene.world && scene.vehicles.length > 1) this.view.nextCamera(-1); // to the overview
    document.title = `${scene.label} – drivegraph`;
    document.body.append(this.buildHeader(), this.buildMain());
    this.choose(0);
    addEventListener("keydown", this.press.bind(this));
    for (const event of ["resize", "click"]) addEventListener(event, () => (this.stale = true));
    animate(this.draw.bind(this));
  }

  private buildHeader(): HTMLElement {
    const { label, vehicles } = this.report.scene;
    const names = vehicles.map(({ id, label: model }) => `${id} (${model})`);
    return header(
      h("h1", {}, label),
      names.length > 1 ? select("Vehicle", names, this.choose.bind(this)) : h("span", {}, names[0]),
      h("span", { className: "gap" }),
      h("span", { className: "hint" }, factsOf(this.report, this.track)),
    );
  }

  private buildMain(): HTMLElement {
    const speeds = select(
      "Replay speed",
      SPEEDS.map((speed) => `${speed}×`),
      (i) => (this.speed = SPEEDS[i]),
    );
    speeds.selectedIndex = SPEEDS.indexOf(1);
    Object.assign(this.scrubber, { min: this.track.times[0], max: this.track.end });
    this.scrubber.oninput = (): void => {
      this.click(this.scrubber.valueAsNumber);
    };
    const camera = button("Camera", this.view.nextCamera.bind(this.view, 1), "C; or drag the view");
    const transport = h(
      "div",
      { className: "transport" },
      this.play,
      this.scrubber,
      this.clock,
      speeds,
      camera,
    );
    this.view.element.append(
      h("pre", { className: "problem", role: "alert" }, this.report.problem),
    );
    const dock = tabs(
      { Powertrain: this.dock },
      h("span", { className: "hint" }, "Output torque and speed at the cursor"),
    );
    const side = tabs(this.pages, h("span", { className: "hint" }, "Drag a plot to zoom"));
    return h(
      "main",
      { className: "report" },
      h("div", { className: "stage" }, this.view.element, transport, dock),
      side,
    );
  }

  private choose(index: number): void {
    const { track, report } = this;
    const vehicle = report.scene.vehicles[index];
    for (const panel of this.panels) {
      panel.dispose?.();
      panel.element.remove();
    }
    const [standard, logged] = [standardPlots(vehicle, index, track), loggedPlots(track)].map(
      (defs) => defs.map((def) => new TimePlot(def, track, this)),
    );
    const path = new PathPlot(report.scene.vehicles, track, this.click.bind(this));
    const curves = report.curves
      .filter((curve) => curve.vehicle === index)
      .map((curve) => new CurvePlot(curve, track));
    const [gauges, powertrain] = [
      new Gauges(vehicle, index, track),
      new Powertrain(vehicle, index, track),
    ];
    const none = curves.length ? "" : h("p", { className: "hint" }, "It has no engine or motor.");
    this.pages.Plots.append(...[...standard, path, ...logged].map(({ element }) => element));
    this.pages.Engine.replaceChildren(...curves.map(({ element }) => element), none);
    this.pages.Tuning.replaceChildren(...tuningUsed(vehicle));
    this.dock.append(powertrain.element);
    this.view.element.append(gauges.element);
    this.view.follow(index);
    this.plots = [...standard, ...logged];
    this.panels = [...this.plots, path, ...curves, gauges, powertrain];
    this.zoom();
  }

  hover(time: number): void {
    if (!this.playing) this.click(time);
  }

  click(time: number): void {
    this.track.seek(time);
    this.stale = true;
  }

  zoom(span?: [number, number]): void {
    const { times, end } = this.track;
    for (const plot of this.plots) plot.show(span ?? [times[0], Math.max(end, times[0] + 1e-3)]);
    this.stale = true;
  }

  private toggle(): void {
    this.playing = !this.playing;
    if (this.playing && this.track.time >= this.track.end) this.click(0);
    setText(this.play, this.playing ? "Pause" : "Play");
  }

  private press(event: KeyboardEvent): void {
    if (isTyping(event)) return;
    const { times, before, after, share } = this.track;
    if (event.code === "Space") this.toggle();
    else if (event.code === "KeyC") this.view.nextCamera();
    else if (event.code === "ArrowRight") this.click(times[after]);
    else if (event.code === "ArrowLeft") this.click(times[Math.max(before - (share ? 0 : 1), 0)]);
    else return;
    event.preventDefault();
  }

  private draw(elapsed: number): void {
    const { track } = this;
    if (this.playing) this.click(track.time + elapsed * this.speed);
    if (this.playing && track.time >= track.end) this.toggle();
    this.view.draw();
    if (!this.stale) return;
    this.stale = false;
    this.scrubber.valueAsNumber = track.time;
    setText(this.clock, `${fixed(track.time, 2)} s`);
    for (const panel of this.panels) panel.showCursor();
  }
}
