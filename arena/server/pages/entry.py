"""A contestant's own pages."""

from fastapi import APIRouter

router = APIRouter()
