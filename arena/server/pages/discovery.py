"""Tells `arena login` where the contest service is."""

from fastapi import APIRouter

router = APIRouter()
