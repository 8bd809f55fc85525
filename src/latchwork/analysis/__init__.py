"""Tools for tuning a rule: the same question, asked at many values."""
