// Saving into the scene's folder, and asking before a file is replaced.
import { button, h } from "../panels/dom";
import type { Saving } from "./server";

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
  const { saved, exists } = await save(false);
  if (exists === undefined) return saved;
  const question = h("p", {}, `${exists} is already there. Replace it?`);
  return (await confirmIn("Replace", question)) ? (await save(true)).saved : undefined;
}

export async function askForName(what: string, suggestion: string): Promise<string | undefined> {
  const name = h("input", { value: suggestion, required: true, ariaLabel: "File name" });
  const question = h("p", {}, `Save the ${what} in the scene's folder, as`);
  if (!(await confirmIn("Save", question, name))) return undefined;
  return /\.ya?ml$/i.test(name.value) ? name.value : `${name.value}.yaml`;
}
