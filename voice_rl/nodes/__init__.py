"""The ROS nodes. Each only translates between messages and a plain object."""

from voice_rl.threads import let_idle_threads_sleep, use_one_blas_thread

use_one_blas_thread()
let_idle_threads_sleep()
