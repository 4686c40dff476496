"""The pages that anyone may read."""

from fastapi import APIRouter

router = APIRouter()
