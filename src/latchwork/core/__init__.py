"""What every ruleset is made of: dice, checks, steps, options and tasks."""
