"""Compares the public headers of CUDA releases. Needs the packages in requirements.txt, and gcc."""
