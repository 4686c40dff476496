"""Counts the learning environments' steps in a second of processor time, beside those of 0.1.0.

Every step makes an observation and a mask. Its action, the first legal one, is chosen in that time.
"""

from tests.bench.release import here, in_release

TIMED = """
import time
{setup}
steps, begun = 0, time.process_time()
while (spent := time.process_time() - begun) < 1:
    for _ in range(20):
        {step}
    steps += 20 * {size}
print(steps / spent)
"""
PETTINGZOO = """
from arena.kit.environment import DurakEnv
env = DurakEnv()
env.reset(seed=0)
def step():
    seen, _, ended, _, _ = env.last()
    env.reset() if ended else env.step(seen["action_mask"].argmax())
"""
GYMNASIUM = """
from arena.kit.environment import DurakGymEnv
env = DurakGymEnv("lowest")
_, info = env.reset(seed=0)
def step(info):
    *_, ended, _, info = env.step(info["action_mask"].argmax())
    return env.reset()[1] if ended else info
"""
SELF_PLAY = """
from arena.kit.learning import SelfPlay
env = SelfPlay({size}, "{rules}")
turns = env.reset(seed=0)
"""
VECTOR = """
from arena.kit.environment import DurakVectorEnv
env = DurakVectorEnv({size}, "lowest", "{rules}")
_, info = env.reset(seed=0)
"""


def cases():
    """Yield each one's name, its set-up, its step, and the tables that the step moves."""
    yield "DurakEnv", PETTINGZOO, "step()", 1
    yield "DurakGymEnv", GYMNASIUM, "info = step(info)", 1
    self_play = "SelfPlay", SELF_PLAY, "turns = env.step(turns.masks.argmax(1))"
    vector = "DurakVectorEnv", VECTOR, "*_, info = env.step(info['action_mask'].argmax(1))"
    for (name, setup, step), size, rules in [
        *((self_play, size, "basic") for size in (256, 4096, 32768)),
        (self_play, 4096, "perevodnoy,players=4"),
        (vector, 4096, "basic"),
    ]:
        yield f"{name}, {size:,} tables, {rules}", setup.format(size=size, rules=rules), step, size


def speed():
    released = float(in_release(TIMED.format(setup=PETTINGZOO, step="step()", size=1)))
    print(f"DurakEnv of 0.1.0: {released:,.0f} steps a second")
    for name, setup, step, size in cases():
        rate = float(here(TIMED.format(setup=setup, step=step, size=size)))
        print(f"{name}: {rate:,.0f} steps a second, {rate / released:,.1f} times that")
