// An editor for each type of field.
import type { Field } from "../data/scene";
import { extentOf, short } from "../data/units";
import { h, select, svg } from "../panels/dom";
import { mapTable, scaleOf, shown, unitOf } from "../panels/fields";

/** Of the slider of a force or a torque that begins at zero. */
const FORCE_REACH = 1e4;

export interface Editor {
  /** Beside the label, and then on a line of their own. */
  beside: Element[];
  below: Element[];
  show(field: Field): void;
}

/** Takes a value as a graph file would spell it. */
export type Send = (text: string) => void;

function showUnlessInUse(input: HTMLInputElement | HTMLTextAreaElement, text: string): void {
  if (input !== document.activeElement && input.value !== text) input.value = text;
}

/** A bare number is in the unit that is shown. */
function inShownUnit(field: Field, text: string): string {
  return scaleOf(field) !== 1 && Number.isFinite(Number(text)) ? `${text} deg` : text;
}

function textEditor(field: Field, send: Send): Editor {
  const input = h("input", { ariaLabel: field.path, spellcheck: false });
  input.onchange = (): void => {
    input.blur();
    send(inShownUnit(field, input.value));
  };
  const isWide = field.numbers.length > 1 || field.type === "list";
  const unit = h("span", { className: "unit" }, unitOf(field));
  return {
    beside: isWide ? [unit] : [input, unit],
    below: isWide ? [input] : [],
    show: (now): void => {
      showUnlessInUse(input, shown(now, now.text));
    },
  };
}

/** Where a field has no limit, its slider reaches as far again as the value that it began with. */
function sliderRange(field: Field): [number, number] {
  const value = field.numbers[0] ?? 0;
  const reach = Math.abs(value) || (field.unit.startsWith("N") ? FORCE_REACH : 1);
  const [min, max] = [field.min ?? -Infinity, field.max ?? Infinity];
  return max - min <= 1000 * reach
    ? [min, max]
    : [Math.max(min, value - reach), Math.min(max, value + reach)];
}

function realEditor(field: Field, send: Send): Editor {
  const box = textEditor(field, send);
  const slider = h("input", { type: "range", step: "any", ariaLabel: `${field.path}, slider` });
  const fit = (now: Field): void => {
    [slider.min, slider.max] = sliderRange(now).map((end) => String(end * scaleOf(now)));
  };
  slider.oninput = (): void => {
    const grain = 10 ** Math.floor(Math.log10((Number(slider.max) - Number(slider.min)) / 100));
    send(inShownUnit(field, short(Math.round(slider.valueAsNumber / grain) * grain)));
  };
  fit(field);
  const show = (now: Field): void => {
    const value = (now.numbers[0] ?? 0) * scaleOf(now);
    box.show(now);
    if (slider.matches(":active")) return;
    if (value < Number(slider.min) || value > Number(slider.max)) fit(now);
    slider.valueAsNumber = value;
  };
  return { ...box, below: [slider], show };
}

function switchEditor(field: Field, send: Send): Editor {
  const input = h("input", { type: "checkbox", ariaLabel: field.path });
  input.onchange = (): void => {
    send(String(input.checked));
  };
  return { beside: [input], below: [], show: ({ numbers }) => (input.checked = !!numbers[0]) };
}

function choiceEditor(field: Field, send: Send): Editor {
  const menu = select(field.path, field.choices, (index) => {
    menu.blur();
    send(field.choices[index]);
  });
  const show = ({ numbers }: Field): void => {
    if (menu !== document.activeElement) menu.selectedIndex = numbers[0] ?? -1;
  };
  return { beside: [menu], below: [], show };
}

const [WIDTH, HEIGHT, INSET] = [300, 84, 9];

/** A curve whose points can be dragged up and down, and its rows as text. */
class TableEditor implements Editor {
  private readonly drawing = svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "table" });
  private readonly text = h("textarea", { rows: 2, spellcheck: false });
  readonly beside: Element[];
  readonly below = [this.drawing, this.text];
  private rows: number[][] = [];
  private extents: [number, number][] = [];
  private dragged = -1;

  constructor(field: Field, send: Send) {
    const { drawing, text } = this;
    this.beside = [h("span", { className: "unit" }, unitOf(field))];
    text.ariaLabel = field.path;
    text.onchange = (): void => {
      send(
        text.value
          .trim()
          .replace(/\s*[;\n]\s*/g, "; ")
          .replace(/[,\t]/g, " "),
      );
    };
    drawing.onpointerdown = (event): void => {
      const distances = this.rows.map((row) =>
        Math.abs(this.project(row)[0] - this.locate(event).x),
      );
      this.dragged = distances.indexOf(Math.min(...distances));
      drawing.setPointerCapture(event.pointerId);
    };
    drawing.onpointermove = (event): void => {
      if (this.dragged < 0) return;
      const [low, high] = this.extents[1];
      const value =
        low + ((HEIGHT - INSET - this.locate(event).y) / (HEIGHT - 2 * INSET)) * (high - low);
      const allowed = Math.min(Math.max(value, field.min ?? -Infinity), field.max ?? Infinity);
      this.rows[this.dragged][1] = Number(allowed.toPrecision(3));
      this.draw();
      send(this.rows.map((row) => row.join(" ")).join("; "));
    };
    drawing.onlostpointercapture = (): void => {
      this.dragged = -1;
    };
  }

  private locate({ clientX, clientY }: PointerEvent): DOMPoint {
    return new DOMPoint(clientX, clientY).matrixTransform(this.drawing.getScreenCTM()?.inverse());
  }

  private project(row: number[]): [number, number] {
    const [x, y] = this.extents.map(([low, high], i) => (row[i] - low) / (high - low || 1));
    return [INSET + x * (WIDTH - 2 * INSET), HEIGHT - INSET - y * (HEIGHT - 2 * INSET)];
  }

  private draw(): void {
    const points = this.rows.map((row) => this.project(row));
    const dots = points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3.5 }));
    this.drawing.replaceChildren(svg("polyline", { points: points.join(" ") }), ...dots);
    this.drawing.classList.toggle("empty", !points.length);
  }

  show(field: Field): void {
    showUnlessInUse(this.text, shown(field, field.text));
    const numbers = field.numbers.map((number) => number ?? 0);
    if (this.dragged >= 0 || (numbers.length && numbers.join() === this.rows.join())) return;
    this.rows = numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]]));
    const [low, high] = extentOf([0, ...this.rows.map(([, y]) => y)]);
    this.extents = [extentOf(this.rows.map(([x]) => x)), [low, high + 0.15 * (high - low) || 1]];
    this.draw();
  }
}

function readout(field: Field): Editor {
  const output = h("output", { ariaLabel: field.path });
  const beside = [output, h("span", { className: "unit" }, unitOf(field))];
  return { beside, below: [], show: (now) => (output.value = shown(now, now.text)) };
}

/** A map is edited in its file. */
function mapView(field: Field): Editor {
  const place = h("div", {});
  let text: string | undefined;
  const show = (now: Field): void => {
    if (now.text !== text) place.replaceChildren(mapTable(now));
    text = now.text;
  };
  return { beside: [h("span", { className: "unit" }, unitOf(field))], below: [place], show };
}

export function editorFor(field: Field, send: Send): Editor {
  if (field.type === "map") return mapView(field);
  if (field.locked || field.type === "string" || !["input", "parameter"].includes(field.role))
    return readout(field);
  if (field.array) return textEditor(field, send);
  if (field.type === "real") return realEditor(field, send);
  if (field.type === "bool") return switchEditor(field, send);
  if (field.type === "enum") return choiceEditor(field, send);
  return field.type === "table" ? new TableEditor(field, send) : textEditor(field, send);
}
