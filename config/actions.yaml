# Further actions that words can be taught for. Each is a joystick position: +y is forward and +x
# is right. It lasts `holds` times as long as other commands.
up_left: {x: -0.7, y: 0.7}
up_right: {x: 0.7, y: 0.7}
slow: {x: 0, y: 0.4}
spin: {x: -1, y: 0, holds: 10}  # on a differential base
