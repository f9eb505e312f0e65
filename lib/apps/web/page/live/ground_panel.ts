// Choosing and authoring the ground.
import type { Ground } from "../data/scene";
import { button, h, select, setText } from "../panels/dom";
import { type GroundKind, GROUNDS, type Plan, terrainKind } from "./grounds";
import { saveAsking } from "./saving";
import { ask, messageOf, upload } from "./server";

const TERRAIN = "Terrain file";
const MATERIALS = ["rigid", "sand", "clay", "snow"];

function line(label: string, control: HTMLElement, unit = ""): HTMLElement {
  control.ariaLabel = label;
  const parts = [
    h("span", { className: "label" }, label),
    control,
    h("span", { className: "unit" }, unit),
  ];
  return h("div", { className: "field line" }, ...parts);
}

function numberBox(value: number): HTMLInputElement {
  return h("input", { type: "number", step: "any", required: true, value: String(value) });
}

export class GroundPanel {
  private readonly shape = select(
    "",
    [...Object.keys(GROUNDS), TERRAIN],
    () => void this.attempt(this.list()),
  );
  private readonly files = select("", [], this.build.bind(this));
  private readonly picker = h("input", {
    type: "file",
    hidden: true,
    multiple: true,
    accept: ".bin,.asc,.prj,.tif,.tiff,.png,.obj",
  });
  private readonly terrain = h("div", {}, line("File", this.files), this.picker);
  private readonly measures = h("div");
  private readonly mu = numberBox(1);
  private readonly material = select("", MATERIALS, () => (this.materialChosen = true));
  private readonly speed = numberBox(0);
  private readonly hint = h("p", { className: "advice" });
  private readonly refusal = h("p", { className: "refusal", role: "alert" });
  private readonly present = h("p", { className: "hint" });
  private readonly unsaved = button(
    "Discard this unsaved ground",
    () => void this.attempt(ask("change-ground")),
  );
  readonly element = h("form", { className: "page" });
  private boxes = new Map<string, HTMLInputElement>();
  private materialChosen = false;

  constructor() {
    const { element, picker } = this;
    this.terrain.append(
      button("Copy a file into the scene's folder…", picker.click.bind(picker)),
      h("p", { className: "hint" }, "Choose an .asc together with its .prj."),
    );
    element.append(
      this.present,
      this.unsaved,
      line("Shape", this.shape),
      this.terrain,
      this.measures,
    );
    element.append(line("Friction", this.mu), line("Material", this.material), this.hint);
    element.append(line("Starting speed", this.speed, "km/h"));
    element.append(h("button", { className: "primary" }, "Drive on it"), this.refusal);
    this.measures.oninput = this.mu.oninput = this.advise.bind(this);
    this.showUnsaved(false);
    picker.onchange = (): void => void this.attempt(this.copyIn());
    element.onsubmit = (event): void => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      void this.attempt(this.apply());
    };
    this.build();
  }

  show({ kind, notes, areas: [{ mu, material }] }: Ground): void {
    setText(
      this.present,
      `Now: ${[kind, ...notes].join("; ")}. A new ground starts the run again.`,
    );
    this.mu.value = this.mu.defaultValue = String(mu);
    this.material.value = material;
    this.materialChosen = false;
  }

  showUnsaved(unsaved: boolean): void {
    this.unsaved.hidden = !unsaved;
  }

  private async attempt(job: Promise<unknown>): Promise<void> {
    setText(this.refusal, await job.then(() => "", messageOf));
  }

  private get kind(): GroundKind {
    return this.shape.value === TERRAIN ? terrainKind(this.files.value) : GROUNDS[this.shape.value];
  }

  private async list(chosen?: string): Promise<void> {
    if (this.shape.value === TERRAIN) {
      const names = (await ask("terrains")).names.sort();
      this.files.replaceChildren(
        ...names.map((name) => new Option(name, name, false, name === chosen)),
      );
    }
    this.build();
  }

  private async copyIn(): Promise<void> {
    const chosen = [...(this.picker.files ?? [])];
    this.picker.value = "";
    if (!chosen.length) return;
    const prj = chosen.find(({ name }) => /\.prj$/i.test(name));
    const [file, ...others] = chosen.filter((each) => each !== prj);
    if ((prj && chosen.length === 1) || others.length)
      throw new Error("Choose one terrain file, or an .asc together with its .prj.");
    await saveAsking((overwrite) => upload(file, prj, overwrite));
    await this.list(file.name);
  }

  private build(): void {
    this.boxes = new Map();
    const lines = Object.entries(this.kind.measures).map(([name, [unit, value]]) => {
      const box = unit === "switch" ? h("input", { type: "checkbox" }) : numberBox(value);
      this.boxes.set(name, box);
      return line(name, box, unit === "switch" ? "" : unit);
    });
    this.measures.replaceChildren(...lines);
    this.terrain.hidden = this.shape.value !== TERRAIN;
    this.advise();
  }

  private plan(): Plan {
    const read = (box: HTMLInputElement): number =>
      Number(box.type === "checkbox" ? box.checked : box.value);
    const measures = Object.fromEntries([...this.boxes].map(([name, box]) => [name, read(box)]));
    return this.kind.plan(measures, this.mu.valueAsNumber);
  }

  private advise(): void {
    const { hint = "", speed = 0 } = this.plan();
    setText(this.hint, Number.isFinite(speed) ? hint : "");
    this.speed.value = String(Number.isFinite(speed) ? Math.round(speed) : 0);
  }

  /** The scene's friction and soil stay, unless others are chosen. */
  private async apply(): Promise<void> {
    if (this.shape.value === TERRAIN && !this.files.value)
      throw new Error("The scene's folder has no terrain file; copy one into it.");
    const { road, x, yaw } = this.plan();
    const material = this.materialChosen ? this.material.value : undefined;
    const mu = this.mu.value === this.mu.defaultValue ? undefined : this.mu.valueAsNumber;
    const whole = { ...road, mu, material };
    await ask("change-ground", { road: whole, x, yaw, speed: this.speed.valueAsNumber });
  }
}
