"""The HTTP interface. Each route is a thin shell over a job."""
