"""Offers Durak as environments for PettingZoo and Gymnasium. It needs the `learning` extra."""

try:
    import gymnasium

    from arena.kit.learning.all_seats import DurakEnv
    from arena.kit.learning.one_seat import DurakGymEnv, DurakVectorEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"the learning environment needs {error.name}: install the extra called learning, with"
        " pip install '.[learning]' in the source folder of durak-arena",
        name=error.name,
    ) from error

__all__ = ["DurakEnv", "DurakGymEnv", "DurakVectorEnv"]

gymnasium.register(
    "Durak-v0", f"{__name__}:DurakGymEnv", vector_entry_point=f"{__name__}:DurakVectorEnv"
)
