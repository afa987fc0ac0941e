"""What agents and hooks are granted in the sandbox. Loaded only while the sandbox is on."""
