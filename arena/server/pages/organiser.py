"""The organiser's pages."""

from fastapi import APIRouter

router = APIRouter()
