"""`crewspec local-packages`: make an app install from packages that are not published yet."""
