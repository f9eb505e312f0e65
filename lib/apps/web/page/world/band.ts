// A track: its wheels, and shoes that run round them. Places are x and z in the track's frame.
import {
  BoxGeometry,
  Color,
  Group,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Object3D,
  Quaternion,
  Vector2,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { type Component, numberOf, numbersOf } from "../data/scene";
import type { Track } from "../data/track";
import type { Arch } from "./hull";
import { buildWheel, SHOE, vectorOf } from "./parts";
import { pointsOf } from "./solids";

/** Of the shoes, in road wheels' radii; and of the points of an arc, in radians. */
const [PITCH, ARC_STEP] = [0.5, 0.25];
const MAX_SHOES = 400;
const SHALLOWEST_DENT = 0.003; // m

export interface Circle {
  center: Vector2;
  radius: number;
}

/** The direction of the outward normal of the run from one to the next, going clockwise. */
function normalOf(from: Circle, to: Circle): number {
  const span = to.center.clone().sub(from.center);
  const lean = (from.radius - to.radius) / (span.length() || 1);
  return span.angle() + Math.acos(MathUtils.clamp(lean, -1, 1));
}

/** The angle through which it wraps the second; negative where it bends the other way. */
function wrapOf(before: Circle, own: Circle, after: Circle): number {
  const turn = normalOf(before, own) - normalOf(own, after);
  return MathUtils.euclideanModulo(turn + Math.PI / 2, 2 * Math.PI) - Math.PI / 2;
}

/**
 * Once round, the way that it runs in driving forward. It passes under every one of `lower`, which
 * go from the front end to the back; and returns taut, over those that stand in its way.
 */
export function loopRound(lower: Circle[]): Vector2[] {
  const upper: Circle[] = [];
  for (const next of lower.filter(({ radius }) => radius > 0).reverse()) {
    while (upper.length > 1 && wrapOf(upper[upper.length - 2], upper[upper.length - 1], next) <= 0)
      upper.pop();
    upper.push(next);
  }
  const circles = [...lower, ...upper.slice(1, -1)];
  const points = circles.flatMap((own, i) => {
    const before = circles.at(i - 1) ?? own;
    const wrap = wrapOf(before, own, circles[(i + 1) % circles.length]);
    const steps = Math.max(Math.ceil(wrap / ARC_STEP), 0);
    return Array.from({ length: steps + 1 }, (_, k) => {
      const angle = normalOf(before, own) - wrap * (steps ? k / steps : 0.5);
      return new Vector2(Math.cos(angle), Math.sin(angle))
        .multiplyScalar(own.radius)
        .add(own.center);
    });
  });
  return [...points, points[0]];
}

/** Its length, and the point at any share of that. */
function measure(loop: Vector2[]): [number, (share: number) => Vector2] {
  let length = 0;
  const reached = loop.map((point, i) => (length += i && point.distanceTo(loop[i - 1])));
  const pointAt = (share: number): Vector2 => {
    const along = length * MathUtils.euclideanModulo(share, 1);
    const i = Math.max(
      reached.findIndex((end) => end > along),
      1,
    );
    return loop[i - 1]
      .clone()
      .lerp(loop[i], MathUtils.inverseLerp(reached[i - 1], reached[i], along));
  };
  return [length, pointAt];
}

/** In the world, as the scene was described. */
function poseOf(component: Component): Matrix4 {
  const turn = new Quaternion().fromArray(numbersOf(component, "pose") ?? [], 3).normalize();
  return new Matrix4().makeRotationFromQuaternion(turn).setPosition(vectorOf(component, "pose"));
}

interface Roller {
  object: Group;
  /** At zero travel. */
  hub: Vector3;
  radius: number;
  /** The channel of its travel, if it is a road wheel. */
  travel: number;
}

export class Band {
  /** In the frame of the body that it carries. */
  readonly object = new Group();
  private readonly rollers: Roller[];
  private readonly shoes: InstancedMesh;
  private readonly thickness: number;
  private readonly width: number;
  private readonly length: number;

  constructor(
    component: Component,
    carrier: Component,
    private readonly track: Track,
    private readonly find: (name: string) => number,
  ) {
    this.object.applyMatrix4(poseOf(carrier).invert().multiply(poseOf(component)));
    this.width = numberOf(component, "width");
    const radius = numberOf(component, "road_wheel_radius");
    this.thickness = numberOf(component, "thickness") || 0.05 * radius;
    const [front, back] = ["sprocket", "idler"]
      .map((name) =>
        this.addRoller(vectorOf(component, name), numberOf(component, `${name}_radius`)),
      )
      .sort((a, b) => b.hub.x - a.hub.x);
    const road = pointsOf(numbersOf(component, "road_wheels") ?? []).map((hub, i) =>
      this.addRoller(hub, radius, find(`travel_${i + 1}`)),
    );
    this.rollers = [front, ...road, back];
    [this.length] = measure(loopRound(this.circles()));
    this.shoes = this.buildShoes(Math.min(Math.round(this.length / (PITCH * radius)), MAX_SHOES));
    this.object.add(this.shoes);
  }

  private addRoller(hub: Vector3, radius: number, travel = -1): Roller {
    const object = buildWheel(radius, 0.7 * this.width);
    object.position.copy(hub);
    this.object.add(object);
    return { object, hub, radius, travel };
  }

  /** A few are brighter, so that the eye can follow them. */
  private buildShoes(count: number): InstancedMesh {
    const { thickness, width } = this;
    const pitch = this.length / count;
    const plate = new BoxGeometry(0.92 * pitch, width, thickness / 2).translate(
      0,
      0,
      -thickness / 4,
    );
    const grouser = new BoxGeometry(0.45 * pitch, 0.9 * width, thickness / 2);
    const geometry = mergeGeometries([plate, grouser.translate(0, 0, thickness / 4)]);
    const shoes = new InstancedMesh(geometry, SHOE, count);
    for (let i = 0; i < count; i++) shoes.setColorAt(i, new Color().setScalar(i % 6 ? 0.3 : 1));
    return Object.assign(shoes, { castShadow: true, receiveShadow: true, frustumCulled: false });
  }

  /** Through the middle of the band's thickness. */
  private circles(): Circle[] {
    return this.rollers.map(({ object: { position }, radius }) => ({
      center: new Vector2(position.x, position.z),
      radius: radius + this.thickness / 2,
    }));
  }

  /** What a hull must leave clear: a row of circles from end to end. */
  arches(): Arch[] {
    const [front, back] = [this.rollers[0], this.rollers[this.rollers.length - 1]];
    const radius = Math.max(...this.rollers.map((each) => each.radius)) + this.thickness;
    this.object.updateMatrix();
    return Array.from({ length: 41 }, (_, i) => {
      const hub = front.hub
        .clone()
        .lerp(back.hub, i / 40)
        .applyMatrix4(this.object.matrix);
      return { hub, radius, width: this.width };
    });
  }

  /** Where the ground presses it in between two wheels. That leaps, so it is not interpolated. */
  private addDent(circles: Circle[]): void {
    const { columns, before } = this.track;
    const [depth, x, z] = ["dent_depth", "dent_point.x", "dent_point.z"].map(
      (name) => columns[this.find(name)][before],
    );
    const center = new Vector2(x, z + this.thickness / 2);
    const next = circles.findIndex((circle) => circle.center.x < x);
    if (depth > SHALLOWEST_DENT && next > 0) circles.splice(next, 0, { center, radius: 0 });
  }

  /** At the track's cursor. */
  update(): void {
    const { track, shoes } = this;
    const distance = track.value(this.find("distance"));
    for (const { object, hub, radius, travel } of this.rollers) {
      object.position.z = hub.z + (track.value(travel) || 0);
      object.rotation.y = distance / radius;
    }
    const circles = this.circles();
    this.addDent(circles);
    const [, pointAt] = measure(loopRound(circles));
    const shoe = new Object3D();
    for (let i = 0; i < shoes.count; i++) {
      const [from, to] = [i, i + 1].map((at) => pointAt(at / shoes.count + distance / this.length));
      shoe.position.set((from.x + to.x) / 2, this.rollers[0].hub.y, (from.y + to.y) / 2);
      shoe.rotation.y = -to.sub(from).angle();
      shoe.updateMatrix();
      shoes.setMatrixAt(i, shoe.matrix);
    }
    shoes.instanceMatrix.needsUpdate = true;
  }
}
