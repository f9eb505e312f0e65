// A ram: a barrel, and a rod that slides in it. It is a `ram`, or lies across a `ram_hinge`.
import { CylinderGeometry, Group, type Mesh, Vector3 } from "three";
import { type Component, numberOf, numbersOf } from "../data/scene";
import { FRAME, solid, STEEL, stretch, vectorOf } from "./parts";

/** Of a barrel: its outside over its bore, and its length over its stroke. */
const [WALL, SPARE] = [1.25, 1.15];
/** Of a sliding ram that has no stops, m. */
const USUAL_STROKE = 1;

function tube(radius: number, length: number): CylinderGeometry {
  return new CylinderGeometry(radius, radius, length, 14).translate(0, length / 2, 0);
}

export class Ram {
  /** In the frame of one of the joint's bodies, as `anchor` is. */
  readonly object = new Group();
  /** Where it is pinned to the child, and to the parent. */
  readonly ends = [new Group(), this.object];
  private readonly rod: Mesh;
  private readonly slides: boolean;
  private readonly axis: Vector3;
  /** From the anchor, with the joint at zero. */
  private readonly foot: Vector3;
  private readonly eye: Vector3;

  constructor(
    joint: Component,
    private readonly anchor: Vector3,
    private readonly isOnChild: boolean,
    private readonly position: () => number,
  ) {
    const [min, max] = ["min", "max"].map((name) => numbersOf(joint, name)?.[0]);
    this.slides = joint.type === "ram";
    this.axis = vectorOf(joint, "axis").normalize();
    let barrel: number;
    if (this.slides) {
      const least = min ?? (max ?? USUAL_STROKE) - USUAL_STROKE;
      barrel = SPARE * ((max ?? least + USUAL_STROKE) - least);
      this.foot = this.axis.clone().multiplyScalar(least - barrel);
      this.eye = new Vector3();
    } else {
      [this.foot, this.eye] = ["foot", "eye"].map((name) =>
        vectorOf(joint, name).sub(vectorOf(joint, "anchor")),
      );
      barrel = 0.9 * this.shortest(min ?? -Math.PI, max ?? Math.PI);
    }
    const [full, ring] = ["area_a", "area_b"].map((name) => numberOf(joint, name));
    const bore = Math.sqrt(Math.max(full, ring) / Math.PI);
    const rod = Math.min(Math.sqrt(Math.abs(full - ring) / Math.PI) || bore / 2, bore);
    this.rod = solid(tube(rod, 1), STEEL);
    this.object.add(
      solid(tube(WALL * bore, barrel), FRAME),
      this.rod.add(this.ends[0].translateY(1)),
    );
  }

  /** Its least length as the hinge turns between two angles. */
  private shortest(min: number, max: number): number {
    const lengths = Array.from({ length: 33 }, (_, i) => {
      const eye = this.eye.clone().applyAxisAngle(this.axis, min + ((max - min) * i) / 32);
      return eye.distanceTo(this.foot);
    });
    return Math.min(...lengths);
  }

  /** At the track's cursor. */
  update(): void {
    const { object, axis } = this;
    const [foot, eye] = [this.foot.clone(), this.eye.clone()];
    const [far, travel] = this.isOnChild ? [foot, -this.position()] : [eye, this.position()];
    if (this.slides) far.addScaledVector(axis, travel);
    else far.applyAxisAngle(axis, travel);
    object.position.addVectors(this.anchor, foot);
    stretch(object, eye.add(this.anchor));
    [this.rod.scale.y, object.scale.y] = [object.scale.y, 1];
  }
}
