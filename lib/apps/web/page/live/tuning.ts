// The tuning panel: a section for each of the graph's interfaces, and an editor for each field.
import { CONTROLS, type Field, type Group, nameOf, ownerOf, type Vehicle } from "../data/scene";
import type { Track } from "../data/track";
import { short } from "../data/units";
import { button, h, setText } from "../panels/dom";
import { scaleOf, unitOf } from "../panels/fields";
import { AT_REST } from "./controls";
import { type Editor, editorFor } from "./editors";
import { ask, messageOf, type Values } from "./server";

function describe(field: Field): string {
  const [min, max] = [field.min, field.max].map((end) =>
    end === null ? "" : short(end * scaleOf(field)),
  );
  const range = min && max ? `${min} to ${max}` : min ? `from ${min}` : max ? `up to ${max}` : "";
  return [field.path, field.doc, range && `${range} ${unitOf(field)}`].filter(Boolean).join("\n");
}

class Row {
  readonly element: HTMLElement;
  private readonly editor: Editor;
  private readonly refusal = h("p", { className: "refusal", role: "alert" });
  private readonly mixed = h("small", { title: "Its targets differ; this is the first" }, "mixed");
  private readonly timed = h(
    "small",
    { hidden: true, title: "A change takes it from there" },
    "timeline",
  );
  private readonly undo = button("↺", () => void this.send(undefined), "Take the change back");
  /** While one value is on its way, only the latest of those that follow it waits. */
  private waiting?: { text?: string };
  private busy = false;
  private edited = false;

  constructor(
    public field: Field,
    private readonly vehicle: number,
  ) {
    this.editor = editorFor(field, (text) => void this.send(text));
    const label = h(
      "span",
      { className: "label", title: describe(field) },
      field.label,
      this.mixed,
      this.timed,
      this.undo,
    );
    const line = h("div", { className: "line" }, label, ...this.editor.beside);
    this.element = h("div", { className: "field" }, line, ...this.editor.below, this.refusal);
  }

  private async send(text?: string): Promise<void> {
    this.waiting = { text };
    if (this.busy) return;
    this.busy = true;
    for (let next; (next = this.take());) {
      try {
        await ask("set", { vehicle: this.vehicle, path: this.field.path, ...next });
        setText(this.refusal, "");
      } catch (error) {
        setText(this.refusal, messageOf(error));
        this.editor.show(this.field);
      }
    }
    this.busy = false;
  }

  private take(): { text?: string } | undefined {
    const { waiting } = this;
    this.waiting = undefined;
    return waiting;
  }

  showTimeline(timed: boolean): void {
    this.timed.hidden = !timed || this.edited;
  }

  show(field: Field, edited = this.edited): void {
    this.field = field;
    this.edited = edited;
    this.editor.show(field);
    this.mixed.hidden = !field.mixed;
    this.undo.hidden = !edited;
    this.element.classList.toggle("changed", edited);
  }
}

/** A preset acts before the scene's values, so choosing one starts the run again. */
class PresetRow {
  readonly element: HTMLElement;
  private readonly chooser = h("select", { ariaLabel: "Preset" });
  private readonly refusal = h("p", { className: "refusal", role: "alert" });
  private readonly undo = button("↺", () => void this.send(undefined), "Take the change back");
  private chosen = "none";

  constructor(
    presets: Vehicle["presets"],
    private readonly vehicle: number,
  ) {
    for (const { name, label, doc } of [{ name: "none", label: "None", doc: "" }, ...presets]) {
      const text = name.includes(".") ? `${ownerOf(name)}: ${label}` : label;
      this.chooser.append(h("option", { value: name, title: doc }, text));
    }
    this.chooser.onchange = (): void => void this.send(this.chooser.value);
    const title = "Choosing one starts the run again";
    const label = h("span", { className: "label", title }, "Preset", this.undo);
    const line = h("div", { className: "line" }, label, this.chooser);
    this.element = h("div", { className: "field", hidden: !presets.length }, line, this.refusal);
  }

  private async send(text?: string): Promise<void> {
    this.chooser.blur();
    try {
      await ask("set", { vehicle: this.vehicle, path: "preset", text });
    } catch (error) {
      setText(this.refusal, messageOf(error));
      this.chooser.value = this.chosen;
    }
  }

  /** A scene may name several. */
  show(names: string, edited: boolean): void {
    if (![...this.chooser.options].some(({ value }) => value === names))
      this.chooser.add(new Option(names, names));
    this.chooser.value = this.chosen = names;
    this.undo.hidden = !edited;
    this.element.classList.toggle("changed", edited);
  }
}

function isListed({ path }: Field): boolean {
  return ownerOf(path) !== CONTROLS || !(nameOf(path) in AT_REST);
}

export class TuningPanel {
  readonly element = h("div", { className: "page" });
  private readonly opened = new Map<string, boolean>();
  private rows = new Map<string, Row>();
  private preset?: PresetRow;

  build(vehicle: Vehicle, index: number): void {
    const groups = vehicle.interfaces
      .map((group) => ({ ...group, fields: group.fields.filter(isListed) }))
      .filter(({ fields }) => fields.length)
      .sort((a, b) => Number(b.path === CONTROLS) - Number(a.path === CONTROLS));
    const fields = groups.flatMap((group) => group.fields);
    const scrolled = this.element.scrollTop;
    this.rows = new Map(fields.map((field) => [field.path, new Row(field, index)]));
    const none = h("p", { className: "hint" }, "The graph has no interfaces, so nothing to tune.");
    this.preset = new PresetRow(vehicle.presets, index);
    this.element.replaceChildren(
      this.preset.element,
      ...(groups.length ? groups.map((group) => this.section(group)) : [none]),
    );
    this.element.scrollTop = scrolled;
  }

  private section({ path, label, doc, fields }: Group): HTMLElement {
    const rows = fields.flatMap((field) => this.rows.get(field.path)?.element ?? []);
    const open = this.opened.get(path) ?? path === CONTROLS;
    const section = h("details", { open }, h("summary", { title: doc }, label), ...rows);
    section.ontoggle = (): void => {
      this.opened.set(path, section.open);
    };
    return section;
  }

  show(vehicle: Vehicle, edits: Record<string, unknown>, preset: string): void {
    this.preset?.show(preset, "preset" in edits);
    for (const field of vehicle.interfaces.flatMap(({ fields }) => fields))
      this.rows.get(field.path)?.show(field, field.path in edits);
  }

  showTimelines(timed: Record<string, true>): void {
    for (const [path, row] of this.rows) row.showTimeline(path in timed);
  }

  /** Of the fields that do not come with the frames. */
  showValues(values: Values, track: Track, vehicle: number): void {
    for (const [path, row] of this.rows)
      if (track.find(vehicle, path) < 0) row.show({ ...row.field, ...values[path] });
  }

  /** Inputs and outputs change with every step, and come with the frames. */
  showCursor(track: Track, vehicle: number): void {
    for (const [path, row] of this.rows) {
      const value = track.read(vehicle, path);
      if (Number.isNaN(value) || value === row.field.numbers[0]) continue;
      const { type, choices } = row.field;
      const text =
        type === "bool" ? String(!!value) : (choices[value] ?? String(Number(value.toFixed(3))));
      row.show({ ...row.field, numbers: [value], text });
    }
  }
}
