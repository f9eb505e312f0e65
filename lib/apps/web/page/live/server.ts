// The requests of requests.c, authoring.c and saving.c, and their answers.
import type { Field, Ground, RutPieces, Scene, Tile, TilePlace } from "../data/scene";

export interface Status {
  run: number;
  edition: number;
  reloads: number;
  paused: boolean;
  driven: boolean;
  problem: string;
  /** The problem is that a file has gone. */
  lacksFile: boolean;
  next: number;
  frames: (number | null)[][];
  ruts: RutPieces;
}

export interface Description {
  world: number;
  run: number;
  edition: number;
  file: string;
  /** The scene has no file yet. */
  isGraph: boolean;
  unsavedGround: boolean;
  /** For each vehicle, the parameters that a timeline drives, its presets and its tuning file. */
  entries: { timed: Record<string, true>; preset: string; tuning?: string }[];
  /** By the vehicle's id, then by the field's path. */
  edits: Partial<Record<string, Record<string, unknown>>>;
  scene: Scene;
}

/** By the fields' paths. */
export type Values = Partial<Record<string, Pick<Field, "mixed" | "numbers" | "text">>>;

/** It is saved; or else there is a file of that name, or something else to agree to. */
export interface Saving {
  saved?: string;
  exists?: string;
  notes?: string[];
}

interface Answers {
  poll: Status;
  describe: Description;
  values: { run: number; values: Values };
  ground: Ground;
  tiles: { tiles: Tile[] };
  set: object;
  pause: object;
  step: object;
  reset: object;
  "change-ground": object;
  "save-scene": Saving;
  "save-tuning": Saving;
  terrains: { names: string[] };
}

async function post<Answer>(route: string, type: string, body: BodyInit): Promise<Answer> {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "Content-Type": type },
    body,
  });
  if (!response.ok) throw new Error(await response.text());
  const answer = (await response.json()) as Answer & { error?: string };
  if (answer.error !== undefined) throw new Error(answer.error.trim());
  return answer;
}

/** Throws if it is refused. */
export function ask<Name extends keyof Answers>(
  name: Name,
  request: object = {},
): Promise<Answers[Name]> {
  return post(name, "application/json", JSON.stringify(request));
}

/** With the .prj of an .asc, if it has one. */
export function upload(file: File, prj: File | undefined, overwrite: boolean): Promise<Saving> {
  const query = new URLSearchParams({
    name: file.name,
    projection: String(prj?.size ?? 0),
    overwrite: String(overwrite),
  });
  const body = new Blob(prj ? [file, prj] : [file]);
  return post(`upload?${query.toString()}`, "application/octet-stream", body);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const TILES_AT_ONCE = 16;
const KEPT_TILES = 6000;

/** The tiles of one ground, fetched as the view comes to want them. */
export class TileStore {
  private readonly tiles = new Map<string, Tile>();
  private wanted: TilePlace[] = [];
  private busy = false;

  constructor(private readonly arrived: () => void) {}

  get(place: TilePlace): Tile | undefined {
    const tile = this.tiles.get(place.join());
    if (!tile && !this.busy && this.wanted.push(place) === 1)
      queueMicrotask(() => void this.fetch());
    return tile;
  }

  private async fetch(): Promise<void> {
    this.busy = true;
    if (this.tiles.size > KEPT_TILES) this.tiles.clear();
    try {
      while (this.wanted.length) {
        const { tiles } = await ask("tiles", { tiles: this.wanted.splice(0, TILES_AT_ONCE) });
        for (const tile of tiles) this.tiles.set(tile.at.join(), tile);
      }
      this.arrived();
    } catch {
      this.wanted = []; // the server has gone, which the page is already saying
    }
    this.busy = false;
  }
}
