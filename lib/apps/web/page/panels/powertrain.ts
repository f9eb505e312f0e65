// The powertrain as a diagram, from its sources to its wheels, with each part's torque and speed.
import { type Component, junctionsOf, nameOf, ofType, ownerOf, type Vehicle } from "../data/scene";
import type { Track } from "../data/track";
import { fixed, RPM } from "../data/units";
import { h, setText, svg } from "./dom";

const [WIDTH, HEIGHT, COLUMN, ROW] = [124, 34, 146, 39];
const LONGEST_NAME = 19;
/** Those that come first are where the diagram begins. */
const SOURCES = ["engine", "electric_motor", "torque_source", "dynamometer"];

interface Part {
  component: Component;
  column: number;
  row: number;
  parent?: Part;
  children: Part[];
}

/**
 * Each part's neighbours. A shaft that several share is drawn from the one that drives it. Lines of
 * oil are drawn as shafts are, but for those back to a tank.
 */
function neighboursOf(vehicle: Vehicle): Map<string, string[]> {
  const neighbours = new Map<string, string[]>();
  const join = (from: string, to: string): void => {
    neighbours.set(ownerOf(from), [...(neighbours.get(ownerOf(from)) ?? []), ownerOf(to)]);
  };
  for (const ports of junctionsOf(vehicle.shafts)) {
    const hub = ports.find((port) => !["input", "shaft"].includes(nameOf(port))) ?? ports[0];
    for (const port of ports.filter((each) => each !== hub)) {
      join(hub, port);
      join(port, hub);
    }
  }
  const tanks = new Set(ofType(vehicle, "tank").map(({ path }) => path));
  for (const [hub, ...others] of junctionsOf(vehicle.lines)) {
    if ([hub, ...others].some((port) => tanks.has(ownerOf(port)))) continue;
    for (const port of others) {
      join(hub, port);
      join(port, hub);
    }
  }
  return neighbours;
}

/** As trees, breadth first. A leaf takes a row, and any other part lies amid its children. */
function arrange(vehicle: Vehicle, neighbours: Map<string, string[]>): Map<string, Part> {
  const rank = ({ type }: Component): number => SOURCES.indexOf(type) + 1 || SOURCES.length + 1;
  const components = new Map(vehicle.components.map((each) => [each.path, each]));
  const parts = new Map<string, Part>();
  let rows = 0;
  const place = (part: Part): number => {
    const own = part.children.map(place);
    return (part.row = own.length ? (own[0] + own[own.length - 1]) / 2 : rows++);
  };
  for (const root of [...vehicle.components].sort((a, b) => rank(a) - rank(b))) {
    if (parts.has(root.path) || !neighbours.has(root.path)) continue;
    const queue: Part[] = [{ component: root, column: 0, row: 0, children: [] }];
    parts.set(root.path, queue[0]);
    for (const parent of queue)
      for (const path of neighbours.get(parent.component.path) ?? []) {
        const component = components.get(path);
        if (!component || parts.has(path)) continue;
        const part = { component, column: parent.column + 1, row: 0, parent, children: [] };
        parts.set(path, part);
        parent.children.push(part);
        queue.push(part);
      }
    place(queue[0]);
  }
  return parts;
}

function drawShaft(from: Part, to: Part): SVGPathElement {
  const [x0, y0] = [from.column * COLUMN + WIDTH, from.row * ROW + HEIGHT / 2];
  const [x1, y1] = [to.column * COLUMN, to.row * ROW + HEIGHT / 2];
  const bend = (COLUMN - WIDTH) * 0.7;
  return svg("path", { d: `M${x0} ${y0}C${x0 + bend} ${y0} ${x1 - bend} ${y1} ${x1} ${y1}` });
}

function drawPart(
  { component: { path, type }, column, row }: Part,
  readout: SVGElement,
): SVGElement {
  const name = path.length > LONGEST_NAME ? `…${path.slice(1 - LONGEST_NAME)}` : path;
  const kind = SOURCES.includes(type) ? "source" : ["wheel", "track"].includes(type) ? "wheel" : "";
  return svg(
    "g",
    { transform: `translate(${column * COLUMN} ${row * ROW})`, class: kind },
    svg("title", {}, `${path} (${type})`),
    svg("rect", { width: WIDTH, height: HEIGHT, rx: 6 }),
    svg("text", { x: 7, y: 14, class: "name" }, name),
    readout,
  );
}

export class Powertrain {
  readonly element = h("div", { className: "powertrain" });
  private readonly readouts = new Map<string, SVGElement>();
  private readonly shafts: { line: SVGPathElement; into: string }[] = [];
  private mostPower = 1000;

  constructor(
    vehicle: Vehicle,
    private readonly index: number,
    private readonly track: Track,
  ) {
    const neighbours = neighboursOf(vehicle);
    const parts = [...arrange(vehicle, neighbours).values()];
    if (!parts.length) {
      this.element.append(h("p", { className: "hint" }, "No shafts are connected."));
      return;
    }
    const boxes = parts.map((part, i) => {
      const { path } = part.component;
      for (const from of parts.slice(0, i))
        if (neighbours.get(path)?.includes(from.component.path))
          this.shafts.push({ line: drawShaft(from, part), into: path });
      const readout = svg("text", { x: 7, y: 27, class: "reading" });
      this.readouts.set(path, readout);
      return drawPart(part, readout);
    });
    const width = Math.max(...parts.map(({ column }) => column)) * COLUMN + WIDTH + 2;
    const height = Math.max(...parts.map(({ row }) => row)) * ROW + HEIGHT + 2;
    const lines = this.shafts.map(({ line }) => line);
    const diagram = svg("svg", { viewBox: `-1 -1 ${width} ${height}` }, ...lines, ...boxes);
    Object.assign(diagram.style, { maxWidth: `${1.25 * width}px`, minHeight: `${0.6 * height}px` });
    this.element.append(diagram);
  }

  /** A shaft is drawn thicker for more power, and in another colour while that flows back. */
  showCursor(): void {
    const read = (path: string, name: string): number =>
      this.track.read(this.index, `${path}.${name}`);
    for (const [path, readout] of this.readouts) {
      const [torque, rpm] = [read(path, "torque"), read(path, "rpm") || read(path, "speed") * RPM];
      const bar = Math.max(read(path, "pressure_a"), read(path, "pressure_b")) / 1e5;
      const texts = Number.isNaN(torque)
        ? [`${fixed(bar)} bar`, `${fixed(rpm)} rpm`]
        : [`${fixed(torque)} N·m`, `${fixed(rpm)} rpm`];
      setText(readout, texts.filter((text) => !text.startsWith("–")).join(" · "));
    }
    for (const { line, into } of this.shafts) {
      const power = read(into, "torque") * read(into, "speed") || 0;
      const share = Math.abs(power) / (this.mostPower = Math.max(this.mostPower, Math.abs(power)));
      line.setAttribute("stroke-width", (1.5 + 5 * Math.sqrt(share)).toFixed(1));
      line.setAttribute("class", share < 1e-3 ? "" : power > 0 ? "driving" : "braking");
    }
  }
}
