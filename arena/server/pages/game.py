"""A person plays a bot in the browser."""

from fastapi import APIRouter

router = APIRouter()
