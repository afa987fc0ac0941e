"""One observer for each channel through which a scenario may look at what crew did."""
