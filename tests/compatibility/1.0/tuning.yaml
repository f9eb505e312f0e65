chassis.mass: 1.2 t
tuning:
  final_drive: 4  # after the graph's 2
"**.suspension_stiffness": 60000  # N/m
chassis.inertia: [500, 1500, 1700]
