"""An ACT-R production system: rules parsed from YAML, and the engine that runs them on a simulated clock."""
