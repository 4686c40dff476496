"""Durak Arena is a tournament platform for bots that play Durak."""

from arena import compiled as compiled  # before any module that has a build is imported
