# yaml-language-server: $schema=../packages/engine/workflows.schema.json
#
# Transcribes a recording, summarises it, and reads the summary aloud. `audio` is a local path or a URL.
#
#   replicate-agent workflows run podcast_summary --workflows-file examples/podcast-summary.yaml --input '{"audio": "https://example.com/episode.mp3"}' --offline

agents:
  - id: transcriber
    model: openai/whisper
    timeout: 1800
    output_schema:
      type: object
      required: [transcription]
      properties:
        transcription: { type: string }

  - id: summariser
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: Summarise this transcript in about 150 words of plain spoken prose, with no lists or headings.

  - { id: narrator, model: jaaari/kokoro-82m, output_type: audio }

workflows:
  - name: podcast_summary
    description: A recording, as a written and a spoken summary
    steps:
      - { agent: transcriber, input_map: { audio: audio } }
      - { agent: summariser, input_map: { prompt: output.transcription } }
      - { agent: narrator, input_map: { text: output } }
    output: '{"summary": steps.summariser.output, "speech": output}'
