"""Counts the learning environments' steps in a second of processor time, beside those of 0.1.0.

Every step makes an observation and a mask. Its action is the first legal one. With many tables the
time to choose it is left out, since that is a policy's work.
"""

from tests.bench.release import here, in_release

ONE_TABLE = """
import time
from arena.kit import environment
env = environment.{kind}()
env.reset(seed=0)
def step():
    {step}
steps, begun = 0, time.process_time()
while (spent := time.process_time() - begun) < 1:
    for _ in range(100):
        step()
    steps += 100
print(steps / spent)
"""
PETTINGZOO = ONE_TABLE.format(
    kind="DurakEnv",
    step="""seen, _, ended, _, _ = env.last()
    env.reset() if ended else env.step(seen["action_mask"].argmax())""",
)
GYMNASIUM = ONE_TABLE.format(
    kind="DurakGymEnv", step="if env.step(env.action_masks().argmax())[2]: env.reset()"
)
MANY_TABLES = """
import time
from arena.kit.environment import DurakVectorEnv
from arena.kit.learning import SelfPlay
env = {made}
last, steps, spent = env.reset(seed=0), 0, 0
while spent < 1:
    masks = last.masks if isinstance(env, SelfPlay) else last[-1]["action_mask"]
    actions, begun = masks.argmax(axis=1), time.process_time()
    last = env.step(actions)
    steps, spent = steps + len(actions), spent + time.process_time() - begun
print(steps / spent)
"""
MADE = [
    "SelfPlay(256)",
    "SelfPlay(4096)",
    "SelfPlay(4096, copy=False)",
    "SelfPlay(32768)",
    "SelfPlay(32768, copy=False)",
    "SelfPlay(4096, 'perevodnoy,players=4')",
    "DurakVectorEnv(4096)",
]


def speed():
    released = float(in_release(PETTINGZOO))
    print(f"DurakEnv() of 0.1.0: {released:,.0f} steps a second")
    scripts = {made: MANY_TABLES.format(made=made) for made in MADE}
    for name, script in (scripts | {"DurakEnv()": PETTINGZOO, "DurakGymEnv()": GYMNASIUM}).items():
        rate = float(here(script))
        print(f"{name}: {rate:,.0f} steps a second, {rate / released:,.1f} times that")
