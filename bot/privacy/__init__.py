"""Export, deletion and retention, as loops over the features' hooks. docs/privacy.md says what each promises."""
