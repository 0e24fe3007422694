"""Evolution and local search. An algorithm asks for DNA to be scored, and is told the scores; a run drives it."""
