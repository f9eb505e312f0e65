// The page of a simulation that is running. It polls: each request brings the controls, and each
// answer the frames since the last.
import { omissionsOf } from "../data/scene";
import { Track } from "../data/track";
import { fixed } from "../data/units";
import { animate, button, h, header, select, setText, tabs } from "../panels/dom";
import { View } from "../world/view";
import { type Action, Controls } from "./controls";
import { Dashboard, HISTORY } from "./dashboard";
import { Driver } from "./driver";
import { GroundPanel } from "./ground_panel";
import { saveScene, saveTuning } from "./saving";
import { ask, type Description, messageOf, type Status, TileStore } from "./server";
import { TuningPanel } from "./tuning";

/** In seconds. The picture runs a little behind the latest frame, so as to move smoothly. */
const [POLL_PERIOD, RETRY_PERIOD, PANEL_PERIOD, DELAY, TOAST_TIME] = [1 / 60, 1, 0.1, 0.04, 4];
const KEYS = "W S pedals · A D steer · E Q gears · X reverse · Space handbrake · C camera";

function sleep(seconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
}

export class LivePage {
  private readonly view = new View();
  private readonly dashboard = new Dashboard();
  private readonly tuning = new TuningPanel();
  private readonly ground = new GroundPanel();
  private readonly controls = new Controls(this.act.bind(this));
  private readonly title = h("h1");
  private readonly chooser = select("Vehicle", [], this.choose.bind(this));
  private readonly pause = button("Pause", this.act.bind(this, "pause"), "P");
  private readonly clock = h("output", { className: "clock", ariaLabel: "Time" });
  private readonly omissions = h("span", { className: "hint" });
  private readonly mode = h("span", { className: "mode" });
  private readonly complaint = h("span");
  private readonly forget = button("Go on without it", () => {
    this.attempt(ask("reset", { forget: true }));
  });
  private readonly problem = h(
    "pre",
    { className: "problem", role: "alert", hidden: true },
    this.complaint,
    this.forget,
  );
  private readonly toast = h("p", { className: "toast", role: "status" });
  private description?: Description;
  private status?: Status;
  private track?: Track;
  private driver?: Driver;
  private vehicle = 0;
  private next = 0;
  private nextRut = 0;
  private sincePanels = 0;
  private sinceValues = 0;
  private toastLeft = 0;

  constructor() {
    const saves = (["tuning", "scene"] as const).map((what) =>
      button(`Save ${what}`, () => {
        this.attempt(this.save(what));
      }),
    );
    const step = button("Step", this.act.bind(this, "step"), "Full stop");
    const reset = button("Reset", this.act.bind(this, "reset"), "R");
    const gap = h("span", { className: "gap" });
    this.view.element.append(this.dashboard.overlay, this.mode, this.problem, this.toast);
    const dock = tabs(this.dashboard.pages, h("span", { className: "hint" }, KEYS));
    const stage = h("div", { className: "stage" }, this.view.element, dock);
    const side = tabs({ Tuning: this.tuning.element, Ground: this.ground.element });
    document.body.append(
      header(
        this.title,
        this.chooser,
        this.omissions,
        gap,
        this.clock,
        this.pause,
        step,
        reset,
        h("i"),
        ...saves,
      ),
      h("main", { className: "live" }, stage, side),
    );
    animate(this.draw.bind(this));
  }

  async run(): Promise<never> {
    for (let last = performance.now(); ;) {
      const now = performance.now();
      try {
        await Promise.all([this.poll((now - last) / 1000), sleep(POLL_PERIOD)]);
      } catch (error) {
        this.complain(`No answer from the server: ${messageOf(error)}`, false);
        await sleep(RETRY_PERIOD);
      }
      last = now;
    }
  }

  private async poll(elapsed: number): Promise<void> {
    const { description, vehicle, next, nextRut } = this;
    const controls = this.driver?.work(this.controls, elapsed);
    const status = await ask("poll", { run: description?.run, next, nextRut, vehicle, controls });
    if (this.status && status.reloads > this.status.reloads)
      this.say(`Reloaded from disk${description?.unsavedGround ? ", on the unsaved ground" : ""}`);
    this.status = status;
    this.complain(status.problem, status.lacksFile);
    setText(this.pause, status.paused ? "Resume" : "Pause");
    if (status.run === description?.run) {
      for (const frame of status.frames) this.track?.append(frame);
      this.next = status.next;
      this.view.addRuts(status.ruts.series);
      this.nextRut = status.ruts.next;
    }
    if (status.run !== description?.run || status.edition !== description.edition)
      await this.refresh();
    else if ((this.sinceValues += elapsed) > PANEL_PERIOD) await this.fetchValues();
  }

  private complain(text: string, lacksFile: boolean): void {
    setText(this.complaint, text);
    this.problem.hidden = !text;
    this.forget.hidden = !lacksFile;
  }

  private async fetchValues(): Promise<void> {
    const { vehicle } = this;
    const { run, values } = await ask("values", { vehicle });
    this.sinceValues = 0;
    if (run === this.description?.run && vehicle === this.vehicle && this.track)
      this.tuning.showValues(values, this.track, vehicle);
    this.tuning.showTimelines(
      this.status?.driven ? {} : (this.description?.entries[this.vehicle].timed ?? {}),
    );
  }

  private async refresh(): Promise<void> {
    const [old, now] = [this.description, await ask("describe")];
    const { scene } = now;
    if (now.world !== old?.world) await this.fetchGround();
    this.description = now;
    this.ground.showUnsaved(now.unsavedGround);
    document.title = `${scene.label} – drivegraph`;
    setText(this.title, scene.label);
    if (now.run !== old?.run || !this.track) {
      this.track = new Track(scene.channels);
      this.next = this.nextRut = 0;
      this.view.setScene(scene, this.track);
      setText(this.omissions, omissionsOf(scene).join(" · "));
      this.chooser.replaceChildren(
        ...scene.vehicles.map(({ id, label }) => new Option(`${id} (${label})`)),
      );
      this.chooser.hidden = scene.vehicles.length < 2;
      this.choose(Math.min(this.vehicle, scene.vehicles.length - 1));
    }
    const shapes = [old, now].map((each) =>
      JSON.stringify(
        each?.scene.vehicles.map((v) => [v.components, v.shapes]),
        (key, value: unknown) => (key === "pose" ? undefined : value),
      ),
    );
    if (now.run === old?.run && shapes[0] !== shapes[1])
      this.view.setVehicles(scene.vehicles, this.track);
    this.showTuning();
  }

  private async fetchGround(): Promise<void> {
    const ground = await ask("ground");
    const tiles = new TileStore(this.view.invalidate.bind(this.view));
    this.view.setGround(ground, (place) => tiles.get(place));
    this.ground.show(ground);
  }

  private choose(index: number): void {
    const { description, track } = this;
    if (!description || !track) return;
    const vehicle = description.scene.vehicles[index];
    this.chooser.selectedIndex = this.vehicle = index;
    this.chooser.blur();
    this.driver = new Driver(vehicle, index, track, (path, text) => {
      this.attempt(ask("set", { vehicle: index, path, text }));
    });
    this.dashboard.build(vehicle, index, track);
    this.tuning.build(vehicle, index);
    this.view.follow(index);
    this.showTuning();
  }

  private showTuning(): void {
    if (!this.description) return;
    const { scene, edits, entries } = this.description;
    const vehicle = scene.vehicles[this.vehicle];
    this.tuning.show(vehicle, edits[vehicle.id] ?? {}, entries[this.vehicle].preset);
  }

  private act(action: Action): void {
    if (action === "camera") this.view.nextCamera();
    else if (action === "reverse") this.driver?.reverse();
    else if (action === "up" || action === "down") this.driver?.shift(action === "up" ? 1 : -1);
    else this.attempt(ask(action, { paused: !this.status?.paused }));
  }

  private async save(what: "scene" | "tuning"): Promise<void> {
    const { description, vehicle } = this;
    if (!description) return;
    const news = await (what === "scene" ? saveScene : saveTuning)(description, vehicle);
    if (news) this.say(news);
  }

  private attempt(job: Promise<unknown>): void {
    job.catch((error: unknown) => {
      this.say(messageOf(error), 3);
    });
  }

  private say(text: string, gravity = 1): void {
    setText(this.toast, text);
    this.toastLeft = gravity * TOAST_TIME;
  }

  private draw(elapsed: number): void {
    const { track, status } = this;
    if ((this.toastLeft -= Math.min(elapsed, PANEL_PERIOD)) < 0) setText(this.toast, "");
    if (!track?.times.length || !status) return;
    const ahead = track.time + elapsed - (track.end - DELAY);
    track.seek(status.paused ? track.end : track.end - DELAY + ahead * Math.exp(-10 * elapsed));
    this.view.draw();
    this.dashboard.showGauges();
    setText(this.clock, `${fixed(track.time, status.paused ? 3 : 1)} s`);
    if ((this.sincePanels += elapsed) < PANEL_PERIOD) return;
    this.sincePanels = 0;
    setText(
      this.mode,
      status.paused ? "Paused" : status.driven ? "" : "Press W or ↑ to take the wheel",
    );
    track.forgetBefore(track.time - HISTORY);
    this.dashboard.showPanels(track.time);
    this.tuning.showCursor(track, this.vehicle);
  }
}
