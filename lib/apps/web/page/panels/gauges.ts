// The dials and the pedals, over the 3-D view.
import { CONTROLS, ofType, type Vehicle } from "../data/scene";
import type { Track } from "../data/track";
import { fixed, KMH } from "../data/units";
import { h, setText, svg } from "./dom";

const ARC = "M21.7 78.3A40 40 0 1 1 78.3 78.3";

/** Reads up to `full`, and further once it has had to. */
function dial(unit: string, full: number, read: () => number): [Element, () => void] {
  const sweep = svg("path", { d: ARC, class: "sweep", pathLength: 1 });
  const number = svg("text", { x: 50, y: 57, class: "number" });
  const face = svg(
    "svg",
    { viewBox: "0 0 100 90", class: "dial", role: "img", "aria-label": unit },
    svg("path", { d: ARC }),
    sweep,
    number,
    svg("text", { x: 50, y: 78 }, unit),
  );
  const show = (): void => {
    const value = Math.abs(read());
    if (value > full) full *= 1.5;
    sweep.setAttribute("stroke-dasharray", `${(value / full || 0).toFixed(3)} 2`);
    setText(number, fixed(value));
  };
  return [face, show];
}

/** Fills from `zero`, a share of its length. */
function bar(label: string, zero: number, read: () => number): [Element, () => void] {
  const fill = h("i", { className: label });
  const show = (): void => {
    const share = Math.min(Math.max(read() * (1 - zero), -zero), 1 - zero) || 0;
    fill.style.left = `${100 * (zero + Math.min(share, 0))}%`;
    fill.style.width = `${100 * Math.abs(share)}%`;
  };
  return [h("div", { className: "bar" }, label, h("span", {}, fill)), show];
}

function gearLight(read: () => number): [Element, () => void] {
  const number = h("b");
  const show = (): void => {
    const gear = read();
    setText(number, gear === 0 ? "N" : gear === -1 ? "R" : gear < 0 ? `R${-gear}` : fixed(gear));
  };
  return [h("div", { className: "gear" }, number, "gear"), show];
}

export class Gauges {
  readonly element = h("div", { className: "gauges" });
  private readonly shows: (() => void)[] = [];

  constructor(vehicle: Vehicle, index: number, track: Track) {
    const first = (name: string, ...types: string[]): string =>
      `${ofType(vehicle, ...types).at(0)?.path ?? ""}.${name}`;
    const add = (
      into: Element,
      path: string,
      make: (read: () => number) => [Element, () => void],
    ): void => {
      const channel = track.find(index, path);
      if (channel < 0) return;
      const [element, show] = make(() => track.value(channel));
      into.append(element);
      this.shows.push(show);
    };
    const [all, bars] = [this.element, h("div")];
    add(all, first("vx", "chassis"), (read) => dial("km/h", 120, () => read() * KMH));
    add(all, first("rpm", "engine", "electric_motor"), (read) => dial("rpm", 4000, read));
    add(all, first("gear", "transmission"), gearLight);
    add(bars, `${CONTROLS}.throttle`, (read) => bar("throttle", 0, () => Math.abs(read())));
    add(bars, `${CONTROLS}.brake_input`, (read) => bar("brake", 0, read));
    add(bars, `${CONTROLS}.steering_input`, (read) => bar("steering", 0.5, () => -read()));
    if (bars.children.length) all.append(bars);
  }

  showCursor(): void {
    for (const show of this.shows) show();
  }
}
