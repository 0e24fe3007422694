"""Requests and answers. The front process imports these, so none of them may import numba."""
