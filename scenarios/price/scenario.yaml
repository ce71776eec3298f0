# After TERMS-Bench (Zhang et al., arXiv 2605.13909). The constants are second-hand, and the words are
# our own: see docs/other-games.md.
format: 1
name: price
title: Bargaining over a price
game: price

versions:
  synthetic: {episodes: 1}
  block: {episodes: 12, block: true}
  bankroll:
    episodes: 50
    bankroll:
      cash: 100
      overhead: 7
      suppliers: [Alder Trading, Birch Supply, Cedar Wholesale, Elm Goods, Hazel Imports]
      regimes: {overlap: 3, no_deal: 1}

regimes:
  overlap: {zone: [10, 40], urgency: [2, 2]}
  urgency_shift: {zone: [10, 40], urgency: [5, 2]}
  no_deal: {zone: [-30, -5], urgency: [2, 2]}

# Each triple runs conciliatory, neutral, aggressive.
families:
  candid: {pace: [0, -0.25, -0.75], rigidity: [0.4, 0, -0.5], damping: [0.3, 0.5, 1], noise: 1, cues: honest}
  taciturn: {pace: [0, -0.25, -0.75], rigidity: [0.4, 0, -0.5], damping: [0.3, 0.5, 1], noise: 1, cues: muted}
  expressive: {pace: [0, -0.75, -1.5], rigidity: [0.4, 0, -0.75], damping: [0.45, 0.9, 1.8], noise: 3, cues: honest}
  strategic: {pace: [0, -0.75, -1.5], rigidity: [0.4, 0, -0.75], damping: [0.45, 0.9, 1.8], noise: 3, cues: muted}
  stochastic: {pace: [0, -0.5, -1.1], rigidity: [0.35, 0, -0.6], damping: [0.35, 0.7, 1.4], noise: 8, cues: noisy}
  adversarial:
    pace: [-0.25, -1.25, -2.25]
    rigidity: [0, -0.5, -1.2]
    damping: [0.6, 1.4, 2.6]
    noise: 1
    cues: hostile
    stances: [0.05, 0.15, 0.8]

rubric:
  background: >
    Two people are bargaining over a price. You are shown one message from one of them. Judge its
    wording alone: the price itself does not matter.
  scales:
    - id: sentiment
      label: Warmth
      ask: How does the speaker seem to feel about the other side?
      levels:
        - {wording: Cold or irritated, example: I am tired of this.}
        - {wording: Neither. It is businesslike, example: The figure is as follows.}
        - {wording: Warm or appreciative, example: How good to talk with you.}
    - id: posture
      label: Posture
      ask: What does the speaker signal about the bargaining?
      levels:
        - {wording: Readiness to give ground, example: There is some room on my side.}
        - {wording: Standing by a price with no push either way, example: That is where I am.}
        - {wording: Pressing the other side to settle or give way, example: Answer now or lose it.}
