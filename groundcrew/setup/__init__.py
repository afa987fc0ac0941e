"""Getting crew ready to work: init, conversion from v1, doctor and upgrade."""
