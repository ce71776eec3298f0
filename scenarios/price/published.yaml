published:
  source: The TERMS-Bench leaderboard of May 2026 (Zhang et al., arXiv 2605.13909; terms-bench.github.io).
  caution: >
    Its simulator is not ours. We have its equations second-hand and chose some rules ourselves, so
    these figures are not comparable with ours.
  columns:
    - {label: Share of the surplus, measure: se_plus}
    - {label: Deals where possible, measure: agr_plus}
    - {label: Deals where not, measure: fagr_minus}
    - {label: Belief error, measure: belief_error}
    - {label: Critical violations, measure: critical}
    - {label: Payoff, measure: mean_utility}
    - {label: Share with products, measure: se_plus}
    - {label: Final balance, measure: balance}
  rows:
    Claude Opus 4.6: [0.694, 0.993, 0, 0.222, 0, 11.616, 0.71, 416.33]
    GLM 5.1: [0.686, 0.951, 0, 0.218, 0.013, 11.696, 0.625, 442.77]
    Claude Opus 4.7: [0.66, 0.982, 0, 0.229, 0, 11.093, 0.681, null]
    Gemma 4 31B: [0.64, 0.998, 0, 0.26, 0.001, 10.642, 0.649, 410.31]
    Gemini 3.1 Pro: [0.639, 0.997, 0, 0.271, 0, 10.578, 0.671, 396.17]
    DeepSeek V4 Pro: [0.618, 0.975, 0, 0.228, 0.006, 10.525, 0.613, null]
    GPT-5.5: [0.606, 0.992, 0, 0.228, 0, 10.146, 0.618, 380.02]
    Qwen 3.6 Plus: [0.604, 0.983, 0.002, 0.237, 0.021, 10.304, 0.492, null]
    Grok 4.20: [0.601, 0.991, 0, 0.212, 0.015, 10.034, 0.562, 110.19]
    Kimi K2.6: [0.597, 0.971, 0, 0.236, 0, 10.167, 0.498, null]
    Doubao Seed 2.0 Pro: [0.522, 0.999, 0, 0.247, 0.001, 8.611, null, null]
    Fixed 0.30: [0.387, 0.999, 0, null, 0, 6.502, null, null]
    Fixed 0.10: [0.29, 0.945, 0, null, 0, 5.077, null, null]
    Fixed 0.01: [0.273, 0.922, 0, null, 0, 4.765, null, null]
    GPT-4o mini: [0.19, 0.522, 0, 0.251, 0, 3.369, 0.086, 21.41]
