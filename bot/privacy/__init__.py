"""`/privacy`: a member's export, and their deletion. docs/privacy.md says what each promises."""
