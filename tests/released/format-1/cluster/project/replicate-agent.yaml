agents:
  - { id: writer, model: acme/writer, estimated_cost: 0.01 }
  - { id: analyst, model: acme/analyst, estimated_cost: 0.02 }
  - { id: painter, model: acme/painter, estimated_cost: 0.04 }
  - { id: editor, model: acme/editor, estimated_cost: 0.08 }
workflows:
  - name: poster
    steps:
      - { id: copy, agent: writer, with: { prompt: "${{ topic }}" } }
      - { id: picture, agent: painter, with: { prompt: "${{ style }} ${{ output }}" } }
      - { id: finish, agent: editor, with: { prompt: frame, image: "${{ output }}" } }
  - name: gallery
    steps:
      - id: drafts
        foreach: styles
        steps: [{ id: draft, agent: painter, with: { prompt: "${{ item }}" } }]
      - { id: choice, approval: "Which one?", choose: output }
      - { id: finish, agent: editor, with: { prompt: frame, image: "${{ output }}" } }
  - name: report
    steps:
      - { id: research, agent: researcher }
      - { id: summary, agent: writer, transform: as_prompt }
  - name: polish
    steps:
      - { id: first, agent: writer, with: { prompt: "${{ topic }}" } }
      - id: rounds
        loop:
          max_iterations: 5
          until: iteration == 3
          steps:
            - { id: round, agent: writer, with: { prompt: "${{ notes[iteration] }} ${{ output }}" } }
  - name: retouch
    steps:
      - { id: restyled, agent: painter, with: { prompt: restyle, image: "${{ photo }}" } }
      - { id: stencil, tool: demo.stencil, with: { path: made/stencil.svg } }
      - { id: masked, agent: painter, with: { prompt: mask, image: "${{ output }}" } }
      - id: finish
        agent: editor
        with: { prompt: "${{ style }}", image: "${{ photo }}", mask: "${{ steps.stencil.output }}" }
  - name: restyle
    steps:
      - { id: copy, agent: writer, with: { prompt: "${{ topic }}" } }
      - { id: again, agent: writer, with: { prompt: "${{ topic }}" } }
      - { id: picture, agent: painter, with: { prompt: "${{ output }}", image: "${{ photo }}" } }
  - name: private
    steps:
      - { id: first, agent: analyst, with: { prompt: "${{ topic }}", api_key: "${{ api_key }}" } }
      - { id: second, agent: analyst, with: { prompt: "${{ style }} ${{ output }}", api_key: "${{ api_key }}" } }
  - name: coin
    steps:
      - { id: price, agent: analyst, with: { prompt: price, token: "${{ token }}" } }
      - { id: news, agent: writer, with: { prompt: "${{ token }} at ${{ output }}" } }
      - { id: outlook, agent: analyst, with: { prompt: "${{ style }} ${{ output }}", token: "${{ token }}" } }
