"""The OpenAPI document. The routes read their own requests, so FastAPI cannot describe them by itself."""
