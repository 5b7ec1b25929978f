"""Write Arduboy games in Python, and run any Arduboy game on an emulated chip."""
