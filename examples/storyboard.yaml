# yaml-language-server: $schema=../packages/engine/workflows.schema.json
#
# Turns an idea into a story and the story into scenes, then makes a picture and a clip for each. Clips are dear, so
# it waits for a person before each one.
#
#   replicate-agent workflows run storyboard --workflows-file examples/storyboard.yaml --input '{"idea": "a lighthouse keeper and a fox"}' --offline

agents:
  - id: author
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: Tell a story of about 150 words. Reply with the story alone.

  - id: director
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: Split this story into scenes. Describe each so that a painter who has not read it could draw it.
    defaults: { max_tokens: 1024 }
    output_schema:
      type: object
      required: [scenes]
      properties:
        scenes:
          type: array
          minItems: 2
          maxItems: 4
          items:
            type: object
            required: [picture, motion]
            properties:
              picture: { type: string }
              motion: { type: string }

  - {
      id: painter,
      model: black-forest-labs/flux-1.1-pro,
      output_type: image,
      defaults: { aspect_ratio: "16:9", output_format: jpg },
    }
  - { id: animator, model: minimax/video-01, output_type: video, timeout: 1200 }

workflows:
  - name: storyboard
    description: A story, and a picture and a clip for each of its scenes
    steps:
      - { agent: author, input_map: { prompt: idea } }
      - { agent: director, retries: 1 }
      - id: scenes
        foreach: output.scenes
        steps:
          - { agent: painter, input_map: { prompt: item.picture } }
          - approval: Animate ${{ output }}?
          - { agent: animator, input_map: { prompt: item.motion, first_frame_image: output } }
          - value: '{"picture": steps.painter.output, "clip": output}'
    output: '{"story": steps.author.output, "scenes": output}'
