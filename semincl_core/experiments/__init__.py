"""What the pages compute: settings, cached fits, curves and maps. Nothing here draws."""
