"""People, models and scripts side by side, under one scenario, judge, rubric and options."""
