"""Grades a course by its milestones, from the teacher's file to the gradebook."""
