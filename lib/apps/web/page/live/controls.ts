// The keyboard and a gamepad, as a vehicle's controls.
import { isTyping } from "../panels/dom";

export type Action = "up" | "down" | "reverse" | "camera" | "pause" | "step" | "reset";
type Lever = "throttle" | "brake" | "left" | "right" | "handbrake" | "clutch";

const LEVER_KEYS: Record<Lever, string[]> = {
  throttle: ["KeyW", "ArrowUp"],
  brake: ["KeyS", "ArrowDown"],
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  handbrake: ["Space"],
  clutch: ["ShiftLeft", "ShiftRight"],
};
const ACTION_KEYS: Partial<Record<string, Action>> = {
  KeyE: "up",
  KeyQ: "down",
  KeyX: "reverse",
  KeyC: "camera",
  KeyP: "pause",
  Period: "step",
  KeyR: "reset",
};
/** By their places in the standard mapping. */
const LEVER_BUTTONS: Partial<Record<Lever, number>> = {
  throttle: 7,
  brake: 6,
  handbrake: 0,
  clutch: 2,
};
const ACTION_BUTTONS: Record<number, Action> = {
  5: "up",
  4: "down",
  1: "reverse",
  3: "camera",
  9: "pause",
  8: "reset",
};
const DEAD_ZONE = 0.1;
/** Full travels a second. */
const [PEDAL_RATE, CLUTCH_RATE, STEERING_RATE] = [4, 1.5, 2.5];
/** At this speed, in m/s, a key gives half of the steering lock. */
const CAUTIOUS_SPEED = 11;

/** The inputs of `vehicle_control` that are worked from here, and not from the tuning panel. */
export const AT_REST = { throttle: 0, brake_input: 0, steering_input: 0, handbrake: 0, clutch: 1 };

function approach(value: number, goal: number, most: number): number {
  return value + Math.min(Math.max(goal - value, -most), most);
}

export class Controls {
  values = { ...AT_REST };
  private readonly held = new Set<string>();
  private pressed: boolean[] = [];
  /** What the Tab key has reached keeps its own use of Space and the arrows. */
  private tabbedTo: EventTarget | null = null;

  constructor(private readonly act: (action: Action) => void) {
    addEventListener("keydown", (event) => {
      const action = ACTION_KEYS[event.code];
      const isLever = Object.values(LEVER_KEYS).some((keys) => keys.includes(event.code));
      if (isTyping(event) || !(action ?? isLever)) return;
      if (/Space|Arrow/.test(event.code) && event.target === this.tabbedTo) return;
      event.preventDefault();
      if (isLever) this.held.add(event.code);
      else if (action && (!event.repeat || action === "step")) act(action);
    });
    addEventListener("keyup", (event) => {
      if (event.code === "Tab") this.tabbedTo = event.target;
      if (this.held.delete(event.code)) event.preventDefault();
    });
    addEventListener("pointerdown", () => (this.tabbedTo = null));
    addEventListener("blur", this.held.clear.bind(this.held));
  }

  /** Moves the controls towards what is held. True if a pedal or the steering is. */
  update(elapsed: number, speed: number): boolean {
    const pad = navigator.getGamepads().find((each) => each?.connected);
    pad?.buttons.forEach(({ pressed }, index) => {
      if (pressed && !this.pressed[index] && index in ACTION_BUTTONS)
        this.act(ACTION_BUTTONS[index]);
    });
    this.pressed = pad?.buttons.map(({ pressed }) => pressed) ?? [];
    const lever = (name: Lever): number => {
      const travel = pad?.buttons[LEVER_BUTTONS[name] ?? -1]?.value ?? 0;
      return LEVER_KEYS[name].some((key) => this.held.has(key))
        ? 1
        : travel > DEAD_ZONE / 2
          ? travel
          : 0;
    };
    const tilt = -(pad?.axes[0] ?? 0);
    const stick = (Math.sign(tilt) * Math.max(Math.abs(tilt) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE);
    const lock = 1 / (1 + ((speed || 0) / CAUTIOUS_SPEED) ** 2);
    const steering = (lever("left") - lever("right") || stick) * lock;
    const { throttle, brake_input, steering_input, clutch } = this.values;
    this.values = {
      throttle: approach(throttle, lever("throttle"), PEDAL_RATE * elapsed),
      brake_input: approach(brake_input, lever("brake"), PEDAL_RATE * elapsed),
      steering_input: approach(steering_input, steering, STEERING_RATE * Math.sqrt(lock) * elapsed),
      handbrake: lever("handbrake"),
      clutch: lever("clutch") ? 0 : approach(clutch, 1, CLUTCH_RATE * elapsed),
    };
    return Boolean(lever("throttle") || lever("brake") || lever("handbrake") || steering);
  }
}
