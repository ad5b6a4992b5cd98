"""The multiplication drill: roll 2d12, and pick the product."""
