# TurtleBot3, and a cautious start for any differential base. The Burger's own limits are
# 0.22 m/s and 2.84 rad/s.
/**:
  ros__parameters:
    base: differential
    speed: 0.15
    turn_speed: 0.6
    acceleration: 0.5
    turn_acceleration: 2.0
    hold_s: 1.0
    scale: 0.2  # The referee's arena is 1.2 m wide.
