# Lets voice_rl share a base. Start it with cmd_vel:=cmd_vel_voice, send Nav2's output to
# cmd_vel_nav2 and teleop's to cmd_vel_teleop, and remap twist_mux's cmd_vel_out to the base.
/**/twist_mux:
  ros__parameters:
    use_stamped: false  # true if the base and Nav2 use TwistStamped, as TurtleBot3 does on Jazzy
    topics:
      # twist_mux sends no zeros of its own, so these must get past every lock to stop the base.
      voice_stop: {topic: cmd_vel_stop, timeout: 0.25, priority: 255}
      teleop: {topic: cmd_vel_teleop, timeout: 0.5, priority: 100}
      voice: {topic: cmd_vel_voice, timeout: 0.5, priority: 50}
      navigation: {topic: cmd_vel_nav2, timeout: 0.5, priority: 10}
    locks:
      # With no timeout it holds if voice_rl dies while latched, and is open before voice_rl starts.
      voice_emergency_stop: {topic: policy/lock, timeout: 0.0, priority: 254}
