"""How a request's body is read, and an answer's is sent."""
