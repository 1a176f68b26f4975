# A base that slides sideways, such as one on mecanum wheels.
/**:
  ros__parameters:
    base: holonomic
    speed: 0.15
    acceleration: 0.5
    hold_s: 1.0
    scale: 0.2  # The referee's arena is 1.2 m wide.
