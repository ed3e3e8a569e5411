# yaml-language-server: $schema=../packages/engine/workflows.schema.json
#
# Redrafts until a critic is content, keeps the best draft, and lets a person pick one of four pictures.
#
#   replicate-agent workflows run campaign --workflows-file examples/critique-loop.yaml --input '{"topic": "a cast-iron teapot"}' --offline

agents:
  - id: drafter
    model: meta/meta-llama-3-70b-instruct
    system_prompt: You write product copy of at most 50 words. Reply with the copy alone.

  - id: critic
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: Score this copy from 0 to 1 for clarity and appeal, and say in one sentence what to change.
    output_schema:
      type: object
      required: [score, advice]
      properties:
        score: { type: number, minimum: 0, maximum: 1 }
        advice: { type: string }

  - id: painter
    model: black-forest-labs/flux-schnell
    output_type: image

workflows:
  - name: campaign
    description: The best of three drafts, and a picture that a person picks
    steps:
      - id: redraft
        loop:
          max_iterations: 3
          until: steps.critic.output.score >= 0.8
          best: steps.critic.output.score
          steps:
            - agent: drafter
              with:
                prompt: |-
                  Write copy for ${{ topic }}.
                  ${{ "Your last draft: " + steps.drafter.output if iteration else "" }}
                  ${{ "Change this: " + steps.critic.output.advice if iteration else "" }}
            - agent: critic
              retries: 1

      - id: pictures
        foreach: '["in morning light", "on a dark table", "from above", "in use"]'
        steps:
          - agent: painter
            with:
              prompt: A product photograph of ${{ topic }}, ${{ item }}.

      - id: pick
        approval: "Which picture goes with this? ${{ steps.drafter.output }}"
        choose: output
    output: '{"copy": steps.drafter.output, "picture": output}'
