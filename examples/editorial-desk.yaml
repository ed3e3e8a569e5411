# yaml-language-server: $schema=../packages/engine/workflows.schema.json
#
# A reviewer sends an article back to be written again, or only to be polished, until it is good enough.
#
#   replicate-agent workflows run article --workflows-file examples/editorial-desk.yaml --input '{"topic": "caring for cast iron"}' --offline

agents:
  - id: reporter
    model: meta/meta-llama-3-70b-instruct
    system_prompt: You write articles of at most 150 words. Reply with the article alone.

  - id: editor
    model: meta/meta-llama-3-70b-instruct
    system_prompt: You polish the wording of an article, and keep its content. Reply with the article alone.

  - id: reviewer
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: >-
      Review this article. The verdict is "publish" if it is ready, "polish" if only its wording needs work, and
      "rewrite" if its content does. Say in one sentence what to change.
    output_schema:
      type: object
      required: [verdict, advice]
      properties:
        verdict: { enum: [publish, polish, rewrite] }
        advice: { type: string }

workflows:
  - name: article
    description: An article that a reviewer has passed
    steps:
      - id: desk
        max_visits: 12
        states:
          draft:
            steps:
              - agent: reporter
                with:
                  prompt: |-
                    Write an article about ${{ topic }}.
                    ${{ "Your last one was turned down: " + steps.reviewer.output.advice if steps.reviewer.output else "" }}
            next: review

          review:
            steps:
              - { id: article, value: output } # The latest version, whichever state it came from.
              - { agent: reviewer, retries: 1 }
            next:
              - { to: draft, condition: output.verdict == "rewrite" }
              - { to: polish, condition: output.verdict == "polish" }

          polish:
            steps:
              - agent: editor
                with:
                  prompt: |-
                    ${{ steps.article.output }}

                    Change this: ${{ output.advice }}
            next: review
    output: steps.article.output
