// A camera that chases a vehicle. Dragging swings it round, and the wheel brings it closer.
import { MathUtils, PerspectiveCamera, type Quaternion, Vector3 } from "three";

const HEADING_LAG = 0.35; // s
const CLEARANCE = 0.7; // m above the ground
const RADIANS_PER_PIXEL = 0.006;

/** Round from behind the vehicle, up from the level, and away in its lengths. */
type Stance = [swing: number, lift: number, distance: number];

const STANCES: Stance[] = [
  [0.5, 0.22, 1.65],
  [2.2, 0.14, 1.35],
  [Math.PI / 2, 0.08, 1.8],
  [0, 1.35, 5],
];
/** Away in the lengths of all that is near. */
const OVERVIEW: Stance = [1.05, 0.42, 1.05];
const BESIDE_A_LOOP: Stance = [1.2, 0.12, 5];

export class ChaseCamera extends PerspectiveCamera {
  private stance: Stance = [...STANCES[0]];
  private stances = STANCES;
  private chosen = 0;
  private heading = NaN;

  constructor(element: HTMLElement, moved: () => void) {
    super(42, 1, 0.3, 2500);
    this.up.set(0, 0, 1);
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      this.stance[0] -= event.movementX * RADIANS_PER_PIXEL;
      this.stance[1] = MathUtils.clamp(
        this.stance[1] + event.movementY * RADIANS_PER_PIXEL,
        -0.2,
        1.5,
      );
      moved();
    });
    const zoom = (event: WheelEvent): void => {
      event.preventDefault();
      this.stance[2] = MathUtils.clamp(this.stance[2] * Math.exp(event.deltaY / 800), 0.7, 40);
      moved();
    };
    element.addEventListener("wheel", zoom, { passive: false });
  }

  /** It is to take in the vehicles round the one that it follows. */
  get isWide(): boolean {
    return this.stances[this.chosen] === OVERVIEW;
  }

  /** The overview is the last stance, if there is one. */
  offerOverview(offered: boolean): void {
    this.stances = offered ? [...STANCES, OVERVIEW] : STANCES;
    if (this.chosen === this.stances.length) this.next(0);
  }

  next(by = 1): void {
    this.chosen = MathUtils.euclideanModulo(this.chosen + by, this.stances.length);
    this.stance = [...this.stances[this.chosen]];
  }

  suit(isLoop: boolean): void {
    this.stance = [...(isLoop ? BESIDE_A_LOOP : this.stances[this.chosen])];
    this.heading = NaN;
  }

  /** The heading is taken from the vehicle's left, which holds still while it loops. */
  turnWith(rotation: Quaternion, elapsed: number): void {
    const left = new Vector3(0, 1, 0).applyQuaternion(rotation);
    const heading = Math.atan2(-left.x, left.y);
    const behind =
      MathUtils.euclideanModulo(heading - this.heading + Math.PI, 2 * Math.PI) - Math.PI;
    this.heading = heading - (behind || 0) * Math.exp(-Math.abs(elapsed) / HEADING_LAG);
  }

  aim(target: Vector3, length: number, heightAt: (place: Vector3) => number): void {
    const [swing, lift, distance] = this.stance;
    const angle = this.heading + swing;
    this.position
      .set(-Math.cos(angle), -Math.sin(angle), Math.tan(lift))
      .setLength((distance * length) / Math.min(this.aspect / 1.2, 1))
      .add(target);
    this.position.z = Math.max(this.position.z, heightAt(this.position) + CLEARANCE);
    this.lookAt(target.x, target.y, target.z + 0.06 * length);
  }
}
