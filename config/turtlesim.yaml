# A command moves the turtle one unit, or turns it by about 45°.
/**:
  ros__parameters:
    base: differential
    speed: 1.7
    turn_speed: 1.3
    acceleration: 20.0
    turn_acceleration: 20.0
    hold_s: 0.6
    scale: 1.5  # The referee's arena fills most of the field.
