"""From a reading to a decision: planner, objective, policy, check and guard."""
