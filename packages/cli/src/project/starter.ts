export const STARTER_WORKFLOW = "content_creation_pipeline";
export const STARTER_INPUT = '{"topic": "spring launch teaser"}';

/** What `init` writes. A test keeps it equal to `examples/content-pipeline.yaml`. */
export const STARTER_YAML = `# Drafts copy on a topic, has it reviewed, and illustrates it.
#
#   replicate-agent workflows run content_creation_pipeline --input '{"topic": "spring launch teaser"}' --offline
#
# To run it for real, set REPLICATE_API_TOKEN and leave out --offline. To see costs and use --budget, give each
# agent an estimated_cost, in US dollars a call, from its model's page on replicate.com.

agents:
  - id: drafter
    model: meta/meta-llama-3-70b-instruct
    description: Drafts marketing copy
    tags: [text, marketing]
    system_prompt: >-
      You are a copywriter. Write a headline of at most eight words, then two or three short sentences that end
      with a call to action. Use concrete images and plain words. Invent no prices, dates or statistics.
      Reply with the copy alone.

  - id: critic
    model: meta/meta-llama-3.1-405b-instruct
    description: Reviews a draft and returns a better one
    tags: [text, review]
    system_prompt: >-
      You are a demanding copy editor. Review the draft against its brief. Cut clichés, filler and claims that the
      brief does not support, and sharpen the headline. Keep it under 60 words.
      Reply with the finished copy alone, with no comments.

  - id: flux_pro
    model: black-forest-labs/flux-1.1-pro
    description: Illustrates copy
    tags: [image]
    output_type: image

workflows:
  - name: content_creation_pipeline
    description: Draft copy, review it, illustrate it
    input_schema:
      type: object
      required: [topic]
      additionalProperties: false
      properties:
        topic: { type: string, description: What the copy is about. }
    steps:
      - agent: drafter
        with:
          prompt: |-
            Brief: \${{ topic }}

            Copy:

      - agent: critic
        with:
          prompt: |-
            Brief: \${{ topic }}

            Draft:
            \${{ output }}

      - agent: flux_pro
        with:
          prompt: >-
            A wordless advertising photograph for \${{ topic }}. One clear subject, soft natural light, rich colour,
            shallow depth of field and calm empty space to one side. The scene evokes this: \${{ output }}
`;
