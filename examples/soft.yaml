# A tuning: paths and values. fleet.yaml applies it to one of its pickups.
wheel_and_suspension_tuning.suspension_stiffness: 32 kN/m
wheel_and_suspension_tuning.suspension_damping: 2.2 kN*s/m
