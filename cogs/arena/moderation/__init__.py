"""/host: running arena nights, and putting things right."""
