# yaml-language-server: $schema=../packages/engine/workflows.schema.json
#
# Redrafts until a critic is content, keeps the best draft, and lets a person pick one of four pictures.
#
#   replicate-agent workflows run campaign --workflows-file examples/critique-loop.yaml --input '{"topic": "a cast-iron teapot"}' --offline

agents:
  - id: rewriter
    model: meta/meta-llama-3-70b-instruct
    system_prompt: You write product copy of at most 50 words. Reply with the copy alone.

  - id: judge
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: Score this copy from 0 to 1 for clarity and appeal, and say in one sentence what to change.
    output_schema:
      type: object
      required: [score, advice]
      properties:
        score: { type: number, minimum: 0, maximum: 1 }
        advice: { type: string }

  - id: photographer
    model: black-forest-labs/flux-schnell
    output_type: image

workflows:
  - name: campaign
    description: The best of three drafts, and a picture that a person picks
    steps:
      - id: redraft
        loop:
          max_iterations: 3
          until: steps.judge.output.score >= 0.8
          best: steps.judge.output.score
          steps:
            - agent: rewriter
              with:
                prompt: |-
                  Write copy for ${{ topic }}.
                  ${{ "Your last draft: " + steps.rewriter.output if iteration else "" }}
                  ${{ "Change this: " + steps.judge.output.advice if iteration else "" }}
            - agent: judge
              retries: 1

      - id: pictures
        foreach: '["in morning light", "on a dark table", "from above", "in use"]'
        steps:
          - agent: photographer
            with:
              prompt: A product photograph of ${{ topic }}, ${{ item }}.

      - id: pick
        approval: "Which picture goes with this? ${{ steps.rewriter.output }}"
        choose: output
    output: '{"copy": steps.rewriter.output, "picture": output}'
