// Saving into the scene's folder, and asking before a file is replaced.
import { button, h } from "../panels/dom";
import { ask, type Description, type Saving } from "./server";

/** True unless it is cancelled. */
function confirmIn(verb: string, ...content: HTMLElement[]): Promise<boolean> {
  const dialog = h("dialog");
  const cancel = button("Cancel", dialog.close.bind(dialog, ""));
  const buttons = h("footer", {}, cancel, h("button", { className: "primary", value: verb }, verb));
  dialog.append(h("form", { method: "dialog" }, ...content, buttons));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = (): void => {
      dialog.remove();
      resolve(dialog.returnValue === verb);
    };
  });
}

/** The name that it was saved under, if it was. */
export async function saveAsking(
  save: (overwrite: boolean) => Promise<Saving>,
): Promise<string | undefined> {
  const { saved, exists, notes = [] } = await save(false);
  if (saved) return saved;
  const lines =
    exists === undefined ? notes : [`${exists} is already there. Replace it?`, ...notes];
  const agreed = await confirmIn(exists ? "Replace" : "Save", ...lines.map((l) => h("p", {}, l)));
  return agreed ? (await save(true)).saved : undefined;
}

async function askForName(
  what: string,
  suggestion: string,
  ...more: HTMLElement[]
): Promise<string | undefined> {
  const name = h("input", { value: suggestion, required: true, ariaLabel: "File name" });
  const question = h("p", {}, `Save the ${what} in the scene's folder, as`);
  if (!(await confirmIn("Save", question, name, ...more))) return undefined;
  return /\.ya?ml$/i.test(name.value) ? name.value : `${name.value}.yaml`;
}

/** These two return what to tell the user, unless it is cancelled. */
export async function saveScene({ file }: Description): Promise<string | undefined> {
  const name = await askForName("scene", file);
  const saved = name && (await saveAsking((overwrite) => ask("save-scene", { name, overwrite })));
  return saved && `Saved ${saved}`;
}

export async function saveTuning(
  { file, isGraph, entries }: Description,
  vehicle: number,
): Promise<string | undefined> {
  const own = entries[vehicle].tuning ?? "";
  const box = h("input", { type: "checkbox", checked: !isGraph });
  const choice = h("label", { hidden: isGraph }, box, `Make it this vehicle's tuning in ${file}`);
  const name = await askForName("tuning", /^[^/]+$/.test(own) ? own : "tuning.yaml", choice);
  const request = { name, vehicle, use: box.checked };
  const saved =
    name && (await saveAsking((overwrite) => ask("save-tuning", { ...request, overwrite })));
  if (!saved) return undefined;
  return box.checked || saved === own
    ? `Saved ${saved}, which ${file} uses`
    : `Saved ${saved}. It acts where a scene names it as its tuning.`;
}
