"""The release, which every answer names as its `engine`."""

ENGINE = "0.2.0"
