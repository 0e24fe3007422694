"""Roads: the street map that growth places into, its loops, its blocks and lots, and its measures."""
