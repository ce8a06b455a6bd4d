"""Fetches published CUDA and C++ projects and builds them unmodified. docs/real-projects.md has the results."""
