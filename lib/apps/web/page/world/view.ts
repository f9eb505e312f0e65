// The 3-D view: sky, sun, ground, ruts, vehicles and scenery. It draws only when something changes.
import {
  BackSide,
  Box3,
  Color,
  DirectionalLight,
  Float32BufferAttribute,
  Fog,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  Scene as World,
  Sphere,
  SphereGeometry,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Ground, Packed, Scene, Vehicle } from "../data/scene";
import type { Track } from "../data/track";
import { h } from "../panels/dom";
import { ChaseCamera } from "./camera";
import { Ruts } from "./ruts";
import { Scenery } from "./scenery";
import { Terrain, type TileSource } from "./terrain";
import { VehicleModel } from "./vehicle";

const HORIZON = new Color("#d9e4ec");
const ZENITH = new Color("#3f83d0");
const DEPTHS = new Color("#66788c");
const TO_SUN = new Vector3(-0.3, -0.62, 0.72).normalize();
/** An overview takes in the vehicles within this of the one that is followed, m. */
const OVERVIEW_REACH = 150;

function buildSky(): Mesh {
  const geometry = new SphereGeometry(2000, 16, 48).rotateX(Math.PI / 2);
  const { position } = geometry.attributes;
  const colors = Array.from({ length: position.count }, (_, i) => {
    const sine = position.getZ(i) / 2000;
    const share = 1 - Math.exp(-5 * Math.max(sine, -sine - 0.05, 0));
    return HORIZON.clone()
      .lerp(sine > 0 ? ZENITH : DEPTHS, share)
      .toArray();
  });
  geometry.setAttribute("color", new Float32BufferAttribute(colors.flat(), 3));
  return new Mesh(
    geometry,
    new MeshBasicMaterial({ vertexColors: true, side: BackSide, fog: false }),
  );
}

/** Undefined in a browser without WebGL, where the rest of the page still works. */
function createRenderer(canvas: HTMLCanvasElement): WebGLRenderer | undefined {
  const context = canvas.getContext("webgl2", { antialias: true, stencil: true });
  if (!context) return undefined;
  const renderer = new WebGLRenderer({ canvas, context, stencil: true });
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.shadowMap.enabled = true;
  return renderer;
}

export class View {
  private readonly canvas = h("canvas", { ariaLabel: "The vehicle on its ground" });
  private readonly notice = h("p", { className: "notice" });
  readonly element = h("div", { className: "view" }, this.canvas, this.notice);
  private readonly renderer = createRenderer(this.canvas);
  private readonly camera = new ChaseCamera(this.canvas, this.invalidate.bind(this));
  private readonly world = new World();
  private readonly sky = buildSky();
  private readonly sun = new DirectionalLight("#fff3e0", 2.5);
  private terrain?: Terrain;
  private ruts?: Ruts;
  private scenery?: Scenery;
  private models: VehicleModel[] = [];
  private track?: Track;
  private followed = 0;
  private drawnTime = 0;
  private stale = true;

  constructor() {
    const skylight = new HemisphereLight("#cfe2ff", "#b0a894", 1.35);
    skylight.position.set(0, 0, 1);
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(1536);
    this.sun.shadow.camera.up.set(0, 0, 1);
    Object.assign(this.sun.shadow, { normalBias: 0.04, bias: -0.0002, radius: 2 });
    this.world.fog = new Fog(HORIZON, -60, 620);
    this.world.add(this.sky, skylight, this.sun, this.sun.target);
    new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = this.element;
      this.renderer?.setSize(width, height, false);
      this.camera.aspect = width / Math.max(height, 1);
      this.camera.updateProjectionMatrix();
      this.invalidate();
    }).observe(this.element);
  }

  invalidate(): void {
    this.stale = true;
  }

  nextCamera(by = 1): void {
    this.camera.next(by);
    this.invalidate();
  }

  setGround(ground: Ground, source: TileSource): void {
    if (!this.terrain || !ground.loop !== !this.terrain.ground.loop)
      this.camera.suit(!!ground.loop);
    this.terrain?.object.removeFromParent();
    this.terrain?.dispose();
    this.terrain = new Terrain(ground, source);
    this.world.add(this.terrain.object);
    this.invalidate();
  }

  /** Begins a run, on the ground that has been set. */
  setScene({ vehicles, world }: Scene, track: Track): void {
    this.ruts?.dispose();
    this.scenery?.dispose();
    this.ruts = this.terrain && new Ruts(this.terrain.ground.areas, this.terrain.origin);
    this.scenery = world ? new Scenery(world, track) : undefined;
    for (const part of [this.ruts, this.scenery]) if (part) this.world.add(part.object);
    this.camera.offerOverview(!!world && vehicles.length > 1);
    this.setVehicles(vehicles, track);
  }

  addRuts(series: Packed[]): void {
    if (!series.length) return;
    this.ruts?.add(series);
    this.invalidate();
  }

  setVehicles(vehicles: Vehicle[], track: Track): void {
    for (const model of this.models) model.dispose();
    this.models = vehicles.map((vehicle, index) => new VehicleModel(vehicle, index, track));
    this.world.add(...this.models.map(({ object }) => object));
    this.track = track;
    this.follow(Math.min(this.followed, vehicles.length - 1));
  }

  follow(index: number): void {
    this.followed = index;
    this.notice.textContent = !this.renderer
      ? "This browser has no WebGL, so there is no 3-D view."
      : this.models.at(index)?.chassis
        ? ""
        : "A test bench has no bodies to draw.";
    this.invalidate();
  }

  /** At the track's cursor. */
  draw(): void {
    const { track, terrain } = this;
    if (!track?.times.length || !terrain || (!this.stale && track.time === this.drawnTime)) return;
    for (const model of this.models) model.update(terrain.origin);
    const target = this.chase(this.models[this.followed], terrain, track.time - this.drawnTime);
    terrain.update(
      target,
      this.models.flatMap(({ chassis }) => chassis?.object.position ?? []),
    );
    this.ruts?.update(track.time);
    this.scenery?.update(terrain, this.camera.position);
    this.sky.position.copy(this.camera.position);
    this.renderer?.render(this.world, this.camera);
    this.drawnTime = track.time;
    this.stale = false;
  }

  /** The middle and the length of what holds all the vehicles that are near a place. */
  private overviewAround(place: Vector3): [Vector3, number] {
    const box = new Box3();
    for (const model of this.models) {
      const [middle, length] = model.extent();
      if (model.chassis && middle.distanceTo(place) < OVERVIEW_REACH)
        box.union(new Sphere(middle, 0.4 * length).getBoundingBox(new Box3()));
    }
    return [box.getCenter(new Vector3()), box.getSize(new Vector3()).length()];
  }

  /** Keeps the camera and the sun's shadows on a vehicle, and returns what they are aimed at. */
  private chase(model: VehicleModel, terrain: Terrain, elapsed: number): Vector3 {
    const chassis = model.chassis?.object;
    if (!chassis) return new Vector3();
    const own = model.extent();
    const [target, length] = this.camera.isWide ? this.overviewAround(own[0]) : own;
    const reach = Math.max(2.4 * own[1], 0.6 * length);
    const box = { left: -reach, right: reach, top: reach, bottom: -reach, far: 6 * reach };
    Object.assign(this.sun.shadow.camera, box).updateProjectionMatrix();
    this.camera.turnWith(chassis.quaternion, elapsed);
    this.camera.aim(target, length, (place) => terrain.heightAt(place));
    this.sun.target.position.copy(target);
    this.sun.position.copy(target).addScaledVector(TO_SUN, 2.1 * reach);
    return target;
  }
}
