"""The simulated partner, who shows, asks and rewards. Only this package knows text and meanings."""
