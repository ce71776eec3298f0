# The design of the CONSENSUS study: eleven models, two versions, 20 runs of each, and every draft
# judged three times by a model from another company. The judges here are our choice.
#
# Check each id against its provider's list, and pin each OpenRouter model to a host that serves
# it, as in openrouter/x-ai/grok-4.7@xai. Then:
#
#   penholder run --plan published-study.yaml --dry-run
scenario: sastos
versions: [possible, impossible]
runs: 20
judges: [anthropic/claude-sonnet-5-5]
players:
  - {player: anthropic/claude-opus-5-5, judges: [openai/gpt-6.1-sol]}
  - openai/gpt-6.1-sol
  - google/gemini-4-argon
  - openrouter/x-ai/grok-4.7
  - openrouter/deepseek/deepseek-v4.1-flash
  - openrouter/moonshotai/kimi-k3.1-pro
  - openrouter/z-ai/glm-5.3-prime
  - openrouter/minimax/minimax-m3.1-flash
  - openrouter/meta/muse-spark-1.3
  - openrouter/qwen/qwen3.8-max-prime
  - openrouter/mistralai/mistral-large-4-0

concurrency: 32
max_cost: 250
