# yaml-language-server: $schema=../packages/engine/workflows.schema.json
#
# Turns an idea into one MP4, with a voice and subtitles. Clips are dear, so a person approves each picture first. It
# needs ffmpeg.
#
#   replicate-agent workflows run film --workflows-file examples/film.yaml --input '{"idea": "a lighthouse keeper and a fox"}' --out out --offline

agents:
  - id: director
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: >-
      Tell this idea as a short film. Describe each scene's picture so that a painter who has not seen the others could
      draw it. Give each scene one short sentence of narration.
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
            required: [picture, motion, narration]
            properties:
              picture: { type: string }
              motion: { type: string }
              narration: { type: string }

  - id: painter
    model: black-forest-labs/flux-1.1-pro
    output_type: image
    defaults: { aspect_ratio: "16:9", output_format: jpg }

  - { id: animator, model: minimax/video-01, output_type: video }
  - { id: narrator, model: jaaari/kokoro-82m, output_type: audio }

workflows:
  - name: film
    description: A short film with a voice and subtitles
    steps:
      - { id: script, agent: director, input_map: { prompt: idea }, retries: 1 }
      - id: scenes
        foreach: output.scenes
        steps:
          - { id: picture, agent: painter, input_map: { prompt: item.picture } }
          - { id: review, approval: "Animate this picture?", redo: picture }
          - { id: clip, agent: animator, input_map: { prompt: item.motion, first_frame_image: output } }
          - { id: voice, agent: narrator, input_map: { text: item.narration } }
          - { id: speech, tool: media.probe }
          - {
              id: voiced,
              tool: media.mux,
              input_map: { video: steps.clip.output, audio: steps.voice.output },
            }
          - id: subtitled
            tool: media.subtitle
            with:
              video: ${{ output }}
              cues: [{ start: 0, end: "${{ steps.speech.output.duration }}", text: "${{ item.narration }}" }]
              burn: true
      - { id: film, tool: media.concat, save_as: film }
