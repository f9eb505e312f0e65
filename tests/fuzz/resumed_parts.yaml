# Joints, benches, and a script that holds every kind of data.
fleet:
- {blueprint: joints.xml, settle: false, z0: 5.1}
- {blueprint: benches.xml}
- {blueprint: format_1/ramp.xml}
