"""The section's routes."""

from fastapi import APIRouter

from wargym.web.section import Section

router = APIRouter()

SECTION = Section(router)
