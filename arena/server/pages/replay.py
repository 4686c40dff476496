"""The replay viewer."""

from fastapi import APIRouter

router = APIRouter()
