"""The typed functions, request in and answer out, that the API, the command and `import bocage` all reach."""
