// Where the vehicles went, from above and to scale.
import { ofType, type Vehicle } from "../data/scene";
import type { Track } from "../data/track";
import { extentOf, fixed, short } from "../data/units";
import { swatch } from "../panels/chart";
import { card, COLORS, h, setText, svg } from "../panels/dom";

const [WIDTH, HEIGHT, MARGIN] = [480, 220, 24];
const [MAX_POINTS, MAX_KEYS] = [1500, 12];

interface Route {
  id: string;
  /** The channel of its x, which that of its y follows. */
  channel: number;
  dot: SVGCircleElement;
  readout: HTMLElement;
}

/** 1, 2 or 5 times a power of ten. */
function roundUp(length: number): number {
  const decade = 10 ** Math.floor(Math.log10(length));
  return decade * ([1, 2, 5].find((step) => step * decade >= length) ?? 10);
}

export class PathPlot {
  readonly element: HTMLElement;
  private readonly routes: Route[];
  private readonly middle: number[];
  /** Metres to a unit of the drawing. */
  private readonly scale: number;

  constructor(
    vehicles: Vehicle[],
    private readonly track: Track,
    seek: (time: number) => void,
  ) {
    this.routes = vehicles.flatMap((vehicle, index) =>
      ofType(vehicle, "chassis").map(({ path }) => ({
        id: vehicle.id,
        channel: track.find(index, `${path}.pose.x`),
        dot: svg("circle", { r: 4.5, class: "point" }),
        readout: h("output"),
      })),
    );
    const [x, y] = [0, 1].map((axis) =>
      extentOf(this.routes.flatMap(({ channel }) => track.columns[channel + axis])),
    );
    this.middle = [x, y].map(([least, most]) => (least + most) / 2);
    this.scale = Math.max(
      (x[1] - x[0]) / (WIDTH - 3 * MARGIN),
      (y[1] - y[0]) / (HEIGHT - 2 * MARGIN),
      0.01,
    );
    const color = (route: number): string => COLORS[route % COLORS.length];
    const map = svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "map" },
      ...this.drawGrid(),
      ...this.routes.map((route, i) => this.drawRoute(route, color(i), seek)),
      ...this.routes.map(({ dot }) => dot),
    );
    const keys = this.routes
      .slice(0, MAX_KEYS)
      .map(({ id, readout }, i) => h("span", {}, swatch(color(i)), id, readout));
    this.element = card("Path", "x and y, m", h("div", { className: "legend" }, ...keys), map);
    this.element.hidden = !this.routes.length;
  }

  private project(x: number, y: number): [number, number] {
    return [
      WIDTH / 2 + (x - this.middle[0]) / this.scale,
      HEIGHT / 2 - (y - this.middle[1]) / this.scale,
    ];
  }

  private drawGrid(): SVGElement[] {
    const step = roundUp(50 * this.scale);
    const marks = (axis: number, length: number): number[] => {
      const reach = (length / 2 - MARGIN / 2) * this.scale;
      const first = Math.ceil((this.middle[axis] - reach) / step);
      const count = Math.floor((this.middle[axis] + reach) / step) - first + 1;
      return Array.from({ length: count }, (_, i) => (first + i) * step);
    };
    const line = (d: string, label: number, x: number, y: number): SVGElement[] => [
      svg("path", { d, class: "grid" }),
      svg("text", { x, y }, Math.abs(label) < 1e5 ? short(label) : fixed(label)),
    ];
    return [
      ...marks(0, WIDTH).flatMap((x) => {
        const [at] = this.project(x, 0);
        return line(`M${at} 0V${HEIGHT}`, x, at + 3, HEIGHT - 3);
      }),
      ...marks(1, HEIGHT).flatMap((y) => {
        const [, at] = this.project(0, y);
        return line(`M0 ${at}H${WIDTH}`, y, 1, at - 3);
      }),
    ];
  }

  /** A click on it moves the cursor to when the vehicle was there. */
  private drawRoute({ channel }: Route, stroke: string, seek: (time: number) => void): SVGElement {
    const { columns, times } = this.track;
    const count = Math.min(times.length, MAX_POINTS);
    const frames = Array.from({ length: count }, (_, i) =>
      Math.round((i * (times.length - 1)) / Math.max(count - 1, 1)),
    );
    const points = frames.map((at) => this.project(columns[channel][at], columns[channel + 1][at]));
    const line = svg("polyline", { points: points.join(" "), stroke });
    line.onclick = ({ clientX, clientY }): void => {
      const at = new DOMPoint(clientX, clientY).matrixTransform(line.getScreenCTM()?.inverse());
      const distances = points.map(([x, y]) => Math.hypot(x - at.x, y - at.y));
      seek(times[frames[distances.indexOf(Math.min(...distances))]]);
    };
    return line;
  }

  showCursor(): void {
    for (const { channel, dot, readout } of this.routes) {
      const [x, y] = [this.track.value(channel), this.track.value(channel + 1)];
      dot.setAttribute("transform", `translate(${this.project(x, y).join(" ")})`);
      setText(readout, `${fixed(x, 1)}, ${fixed(y, 1)}`);
    }
  }
}
