"""Joining, and signing in and out."""

from fastapi import APIRouter

router = APIRouter()
