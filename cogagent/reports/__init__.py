"""The one report builder, and the sections that each kind of world or study adds to it."""
