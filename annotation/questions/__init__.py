"""The research questions, and the plans, power, costs and sentences that they share."""
