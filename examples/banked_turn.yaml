# At sqrt(g R tan(bank)) = 17.9 m/s the banking does all the cornering: the tyres carry almost no
# side force. The driver holds that speed, and the steering is set for the circle.
version: 1
label: A banked turn at its neutral speed
duration: 30 s
road:
  banked_turn: {center: [0, 0], radius: 70 m, bank: 25 deg}
fleet:
- id: car
  blueprint: sedan_comfort.xml
  x0: 70
  yaw0: 90 deg
  vx0: 17.9 m/s
  driver: {speed: 17.9 m/s}
  inputs: {vehicle_control.steering_input: 0.061}
log: [chassis.x, chassis.y, chassis.z, wheel_*.fy]
