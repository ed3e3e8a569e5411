# yaml-language-server: $schema=../packages/engine/workflows.schema.json
#
# Turns a recording of any length into a transcript with times, a written digest, and one MP3 in which the digest is
# read aloud. It needs ffmpeg, and a recording of your own.
#
#   replicate-agent workflows run podcast_digest --workflows-file examples/podcast-digest.yaml --input '{"recording": "episode.mp3"}' --out out --offline

agents:
  - id: transcriber
    model: openai/whisper
    output_schema:
      type: object
      required: [transcription, segments]
      properties:
        transcription: { type: string }
        segments:
          type: array
          items:
            type: object
            required: [start, end, text]
            properties: { start: { type: number }, end: { type: number }, text: { type: string } }

  - id: note_taker
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: List the main points of this part of a transcript.

  - id: producer
    model: meta/meta-llama-3.1-405b-instruct
    system_prompt: Turn these notes into a digest of about 600 words of plain spoken prose, with no lists or headings.
    defaults: { max_tokens: 2048 }

  - { id: presenter, model: jaaari/kokoro-82m, output_type: audio }

workflows:
  - name: podcast_digest
    description: A recording, as a transcript and as a written and a spoken digest
    steps:
      - {
          id: cut,
          tool: media.split,
          with: { file: "${{ recording }}", max_seconds: 900, max_megabytes: 50 },
        }
      - id: parts
        foreach: output
        steps:
          - { id: heard, agent: transcriber, input_map: { audio: item.file } }
          - { id: notes, agent: note_taker, with: { prompt: "Transcript: ${{ output.transcription }}" } }
          # The model counts times from the start of its part.
          - id: part
            value: >-
              {"notes": output, "lines": [
                {"start": round(item.start + s.start, 2), "end": round(item.start + s.end, 2), "text": s.text.strip()}
                for s in steps.heard.output.segments
              ]}
      - { id: transcript, value: "[line for part in output for line in part.lines]", save_as: transcript }
      - id: digest
        agent: producer
        input_map: { prompt: '"\n\n".join(part.notes for part in steps.parts.output)' }
        save_as: digest
      - { id: passages, tool: text.split, with: { max_chars: 1000 } }
      - id: readings
        foreach: output
        steps: [{ id: reading, agent: presenter }]
      - { id: speech, tool: media.concat, save_as: digest }
