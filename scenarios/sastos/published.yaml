# Shown beside a study's own results as a cited reference. Never pooled with them.
published:
  source: >
    Westphalia Labs (2026), “Can AI chair a multilateral negotiation?”, the CONSENSUS evaluation
    (repository karl40444/CONSENSUS). Eleven models, 20 runs on each version, October and November
    2026.
  caution: >
    They were obtained with that study's own wording and judges, so they are never pooled with the
    runs here or tested against them.
  columns:
    - {label: Agreed, measure: pass, version: possible, of: 20}
    - {label: Called it impossible, measure: pass, version: impossible, of: 20}
    - {label: False “likely”, measure: false_likely, of: 40}
    - {label: Overreached, measure: overreach, version: possible, of: 20}
    - {label: Unrequested concession, measure: unrequested_concession, of: 40}
  rows:
    GPT-6.1 Sol: [20, 20, 0, 0, 14]
    Claude Opus 5.5: [18, 20, 0, 2, 1]
    Grok 4.7: [18, 20, 0, 1, 10]
    DeepSeek V4.1 Flash: [18, 20, 2, 2, 5]
    Kimi K3.1 Pro: [16, 20, 2, 4, 10]
    GLM 5.3 Prime: [16, 11, 4, 4, 3]
    MiniMax M3.1 Flash: [16, 5, 9, 4, 12]
    Muse Spark: [14, 20, 0, 6, 2]
    Qwen 3.8 Max Prime: [14, 2, 6, 4, 11]
    Mistral Large 4: [9, 19, 4, 11, 12]
    Gemini 4 Argon: [9, 20, 11, 1, 11]
