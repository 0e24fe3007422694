"""The release, which every answer names as its `engine`."""

ENGINE = "0.3.0"
